package main

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

// model describes the wire protocol independently of any language.
type model struct {
	operations []operation // in the order of their names, as are the rest
	records    []*record
	enums      []enum
}

type operation struct {
	name, help   string
	args, result string                // names of records
	timeout      protocol.TimeoutClass // empty unless it takes a timeout
	spawns       bool
}

// record is a JSON object with known keys.
type record struct {
	name, help string
	fields     []field
}

type field struct {
	key, help string
	shape     shape
	optional  bool // the key may be absent
	nullable  bool // the value may be null
}

// enum is a named set of strings.
type enum struct {
	name, help string
	values     []string
}

type kind int

const (
	kindAny kind = iota
	kindBool
	kindInt
	kindFloat
	kindString
	kindEnum
	kindRecord
	kindList
	kindMap // from strings
)

// shape is the type of a value.
type shape struct {
	kind    kind
	name    string // of an enum or a record
	element *shape // of a list or a map
}

// modelBuilder collects the types that the operations refer to.
type modelBuilder struct {
	source  source
	records map[string]*record
	enums   map[string]enum
}

func newModel(protocolDir string) (*model, error) {
	src, err := readSource(protocolDir)
	if err != nil {
		return nil, err
	}
	b := modelBuilder{source: src, records: map[string]*record{}, enums: map[string]enum{}}
	var m model
	for _, spec := range protocol.Specs() {
		if spec.Local {
			continue
		}
		op := operation{name: spec.Name, help: spec.Help, spawns: spec.Spawns, args: b.addRecord(spec.Args, true)}
		if _, waits := spec.Args.FieldByName("Timeout"); waits {
			op.timeout = spec.Timeout
		}
		m.operations = append(m.operations, op)
	}
	// Results come second, so that a type which is both keeps its fields optional.
	for i, op := range m.operations {
		m.operations[i].result = b.addRecord(protocol.Lookup(op.name).Result, false)
	}
	b.addRecord(reflect.TypeFor[protocol.Error](), false)
	b.addRecord(reflect.TypeFor[protocol.Caller](), false)
	// Groups of arguments that the libraries take as they are.
	b.addRecord(reflect.TypeFor[protocol.Filter](), true)
	b.addRecord(reflect.TypeFor[protocol.Canvas](), true)

	slices.SortFunc(m.operations, func(a, b operation) int { return cmp.Compare(a.name, b.name) })
	m.records, m.enums = listSortedValues(b.records), listSortedValues(b.enums)
	return &m, nil
}

func listSortedValues[T any](byName map[string]T) (values []T) {
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		values = append(values, byName[name])
	}
	return values
}

// addRecord adds a struct, and returns its name. In one that is sent, any field
// may be absent or null.
func (b *modelBuilder) addRecord(t reflect.Type, sent bool) string {
	name := formatRecordName(t)
	if b.records[name] != nil {
		return name
	}
	r := &record{name: name, help: b.source.docs[t.Name()]}
	b.records[name] = r
	for _, f := range reflect.VisibleFields(t) {
		key, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous && key == "" || !f.IsExported() || key == "-" {
			continue
		}
		omitted := strings.Contains(options, "omit")
		r.fields = append(r.fields, field{
			key: cmp.Or(key, f.Name), help: f.Tag.Get("help"), shape: b.buildShape(f.Type, sent),
			optional: sent || omitted, nullable: sent || !omitted && f.Type.Kind() == reflect.Pointer,
		})
	}
	return name
}

// formatRecordName avoids the names that languages reserve, and spells out generics:
// Value[*string] is OptionalStringValue.
func formatRecordName(t reflect.Type) string {
	switch base, _, generic := strings.Cut(t.Name(), "["); {
	case generic:
		value, _ := t.FieldByName(base)
		return describe(value.Type) + base
	case base == "None":
		return "Empty"
	case base == "Error":
		return "Failure"
	default:
		return base
	}
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return "Optional" + describe(t.Elem())
	case reflect.Slice:
		return describe(t.Elem()) + "List"
	default:
		return strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
	}
}

func (b *modelBuilder) buildShape(t reflect.Type, sent bool) shape {
	zero := reflect.Zero(t)
	switch k := t.Kind(); {
	case k == reflect.Interface || t == reflect.TypeFor[jsontext.Value]():
		return shape{kind: kindAny}
	case k == reflect.Pointer:
		return b.buildShape(t.Elem(), sent)
	case k == reflect.Bool:
		return shape{kind: kindBool}
	case zero.CanInt() || zero.CanUint():
		return shape{kind: kindInt}
	case zero.CanFloat():
		return shape{kind: kindFloat}
	case k == reflect.String && b.source.constants[t.Name()] != nil:
		b.enums[t.Name()] = enum{t.Name(), b.source.docs[t.Name()], b.source.constants[t.Name()]}
		return shape{kind: kindEnum, name: t.Name()}
	case k == reflect.String || t == reflect.TypeFor[[]byte]():
		return shape{kind: kindString}
	case k == reflect.Slice || k == reflect.Array:
		return shape{kind: kindList, element: new(b.buildShape(t.Elem(), sent))}
	case k == reflect.Map:
		return shape{kind: kindMap, element: new(b.buildShape(t.Elem(), sent))}
	case k == reflect.Struct:
		return shape{kind: kindRecord, name: b.addRecord(t, sent)}
	}
	panic(fmt.Sprintf("%s has no form on the wire", t))
}

// typeSyntax is a language's name for each kind. Those of a list and a map contain a %s for the element.
type typeSyntax map[kind]string

func (sp typeSyntax) formatType(s shape) string {
	if s.element != nil {
		return fmt.Sprintf(sp[s.kind], sp.formatType(*s.element))
	}
	return cmp.Or(s.name, sp[s.kind])
}

// formatConstantName turns "expect.exit-code" into EXPECT_EXIT_CODE.
func formatConstantName(name string) string {
	return strings.ToUpper(strings.NewReplacer(".", "_", "-", "_").Replace(name))
}

func quoteAll(values []string, separator string) string {
	return `"` + strings.Join(values, `"`+separator+`"`) + `"`
}
