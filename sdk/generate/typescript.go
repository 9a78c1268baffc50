package main

import (
	"fmt"
	"strings"

	"tuitest.example/tui-test/protocol"
)

var typescriptSyntax = typeSyntax{
	kindAny: "unknown", kindBool: "boolean", kindInt: "number", kindFloat: "number", kindString: "string",
	kindList: "%s[]", kindMap: "Record<string, %s>",
}

func generateTypeScript(m *model) string {
	var b strings.Builder
	comment := func(indent, text string) {
		if text != "" {
			fmt.Fprintf(&b, "%s/** %s */\n", indent, strings.ReplaceAll(text, "*/", `*\/`))
		}
	}
	fmt.Fprintf(&b, "// %s\n\nexport const VERSION = %q;\nexport const MAX_MESSAGE = %d;\n",
		notice, protocol.Version, protocol.MaxMessage)
	for _, e := range m.enums {
		b.WriteString("\n")
		comment("", e.help)
		fmt.Fprintf(&b, "export type %s = %s;\n", e.name, quoteAll(e.values, " | "))
	}
	for _, r := range m.records {
		b.WriteString("\n")
		comment("", r.help)
		fmt.Fprintf(&b, "export interface %s {\n", r.name)
		for _, f := range r.fields {
			key, typ := f.key, typescriptSyntax.formatType(f.shape)
			if f.optional {
				key += "?"
			}
			if f.nullable {
				typ += " | null"
			}
			comment("  ", f.help)
			fmt.Fprintf(&b, "  %s: %s;\n", key, typ)
		}
		b.WriteString("}\n")
	}

	b.WriteString("\n/** The arguments and the result of each operation. */\nexport interface Operations {\n")
	var timeouts strings.Builder
	var spawning []string
	for _, op := range m.operations {
		comment("  ", op.help)
		fmt.Fprintf(&b, "  %q: { args: %s; result: %s };\n", op.name, op.args, op.result)
		if op.timeout != "" {
			fmt.Fprintf(&timeouts, "  %q: %q,\n", op.name, op.timeout)
		}
		if op.spawns {
			spawning = append(spawning, op.name)
		}
	}
	b.WriteString("}\n\n/** The class of each waiting operation's default timeout. */\n")
	fmt.Fprintf(&b, "export const TIMEOUT_CLASS: { [Name in keyof Operations]?: keyof Timeouts } = {\n%s};\n", &timeouts)
	b.WriteString("\n/** The operations that need the caller's environment. */\n")
	fmt.Fprintf(&b, "export const SPAWNING: readonly (keyof Operations)[] = [%s];\n", quoteAll(spawning, ", "))
	return b.String()
}
