package jsonfile

import (
	"maps"
	"reflect"
	"slices"
)

type schema = map[string]any

// Schema describes a struct as JSON Schema. It leaves out what only Check knows.
func Schema(title string, t reflect.Type) string {
	root := buildSchema(t, "")
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", title
	return Indented(root) + "\n"
}

func buildSchema(t reflect.Type, tag reflect.StructTag) schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Interface {
		return schema{}
	}
	s := schema{"type": getTypeName(t)}
	limit := func(name, keyword string) {
		if n, ok := parseBound(tag, name); ok {
			s[keyword] = n
		}
	}
	switch enum := formatList(tag.Get("enum")); {
	case t.Kind() == reflect.Struct:
		addMembers(s, t)
	case t.Kind() == reflect.Map:
		s["additionalProperties"] = buildSchema(t.Elem(), "")
	case s["type"] == "array":
		s["items"] = buildSchema(t.Elem(), tag)
		limit("min", "minItems")
	case len(enum) > 0:
		s["enum"] = enum
	case s["type"] != "string":
		limit("min", "minimum")
		limit("max", "maximum")
	}
	return s
}

func addMembers(s schema, t reflect.Type) {
	properties, needs := schema{}, map[string][]string{}
	for _, m := range getMembers(t) {
		property := buildSchema(m.Type, m.Tag)
		if help := m.Tag.Get("help"); help != "" {
			property["description"] = help
		}
		properties[m.key] = property
		for _, kind := range m.need {
			needs[kind] = append(needs[kind], m.key)
		}
	}
	s["properties"] = properties
	var cases []schema
	for _, kind := range slices.Sorted(maps.Keys(needs)) {
		if kind == "*" {
			s["required"] = needs[kind]
			continue
		}
		cases = append(cases, schema{"if": schema{"properties": schema{"type": schema{"const": kind}}}, "then": schema{"required": needs[kind]}})
		s["allOf"] = cases
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[Closed]()) {
		s["additionalProperties"] = false
	}
}
