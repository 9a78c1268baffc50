package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

var rustSyntax = typeSyntax{
	kindAny: "serde_json::Value", kindBool: "bool", kindInt: "i64", kindFloat: "f64", kindString: "String",
	kindList: "Vec<%s>", kindMap: "BTreeMap<String, %s>",
}

const rustHead = `// %s

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::connection::{Op, null_as_empty};

pub(crate) const REVISION: i64 = %d;
pub(crate) const MAX_MESSAGE: usize = %d;
pub(crate) const SCREEN_MARKER: &str = %q;
`

func generateRust(m *model) string {
	var b strings.Builder
	comment := func(indent, text string) {
		if text != "" {
			fmt.Fprintf(&b, "%s/// %s\n", indent, text)
		}
	}
	fmt.Fprintf(&b, rustHead, notice, protocol.Revision, protocol.MaxMessage, protocol.ScreenMarker)
	for _, e := range m.enums {
		b.WriteString("\n")
		comment("", e.help)
		fmt.Fprintf(&b, "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]\npub enum %s {\n", e.name)
		for _, value := range e.values {
			fmt.Fprintf(&b, "    #[serde(rename = %q)]\n    %s,\n", value, formatRustVariant(value))
		}
		b.WriteString("    /// A value from a later version.\n    #[default]\n    #[serde(other)]\n    Unrecognized,\n}\n")
	}
	for _, r := range m.records {
		b.WriteString("\n")
		comment("", r.help)
		fmt.Fprintf(&b, "#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]\npub struct %s {\n", r.name)
		for _, f := range r.fields {
			comment("    ", f.help)
			b.WriteString(formatRustField(r, f))
		}
		b.WriteString("}\n")
	}
	for _, op := range m.operations {
		b.WriteString("\n")
		comment("", op.help)
		fmt.Fprintf(&b, "pub const %s: Op<%s, %s> = Op::new(%q, %t);\n", formatConstantName(op.name), op.args, op.result, op.name, op.spawns)
	}
	return b.String()
}

func formatRustField(r *record, f field) string {
	name, typ, attribute := f.key, rustSyntax.formatType(f.shape), ""
	if slices.Contains([]string{"as", "for", "in", "match", "move", "ref", "type", "use", "where"}, name) {
		name = "r#" + name
	}
	if typ == r.name {
		typ = "Box<" + typ + ">"
	}
	if f.optional || f.nullable {
		typ = "Option<" + typ + ">"
	} else if f.shape.element != nil {
		attribute = "    #[serde(deserialize_with = \"null_as_empty\")]\n"
	}
	if f.optional {
		attribute = "    #[serde(skip_serializing_if = \"Option::is_none\")]\n"
	}
	if snake := strings.ToLower(regexp.MustCompile(`[A-Z]`).ReplaceAllString(name, "_$0")); snake != name {
		name, attribute = snake, attribute+"    #[serde(rename = \""+f.key+"\")]\n"
	}
	return fmt.Sprintf("%s    pub %s: %s,\n", attribute, name, typ)
}

// formatRustVariant turns "no_session" into NoSession.
func formatRustVariant(value string) (name string) {
	for word := range strings.SplitSeq(formatConstantName(value), "_") {
		name += word[:1] + strings.ToLower(word[1:])
	}
	return name
}
