package main

import (
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

var pythonSyntax = typeSyntax{
	kindAny: "Any", kindBool: "bool", kindInt: "int", kindFloat: "float", kindString: "str",
	kindList: "list[%s]", kindMap: "dict[str, %s]",
}

var pythonKeywords = strings.Fields(`and as assert async await break class continue def del elif else except finally
	for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

const pythonHead = `# %s
"""The engine's operations, with the types of their arguments and results."""

from enum import StrEnum
from typing import Any, Literal, NotRequired, TypedDict

VERSION = %q
SCREEN_MARKER = %q
MAX_MESSAGE = %d


class Op[A, R]:
    """An operation with argument type A and result type R."""

    def __init__(self, name: str, timeout: str = "", spawns: bool = False) -> None:
        self.name = name
        self.timeout = timeout  # the class of its default timeout
        self.spawns = spawns  # it needs the caller's environment

    def __call__(self, args: A) -> Request[R]:
        return Request(self, args)


class Request[R]:
    """An operation with its arguments."""

    def __init__(self, op: Op[Any, R], args: Any) -> None:
        self.op = op
        self.args = args
`

func generatePython(m *model) string {
	var b strings.Builder
	fmt.Fprintf(&b, pythonHead, notice, protocol.Version, protocol.ScreenMarker, protocol.MaxMessage)
	for _, e := range m.enums {
		b.WriteString("\n\n" + formatPythonEnum(e))
	}
	for _, r := range m.records {
		b.WriteString("\n\n" + formatPythonRecord(r))
	}
	b.WriteString("\n\n")
	for _, op := range m.operations {
		args := fmt.Sprintf("%q", op.name)
		if op.timeout != "" {
			args += fmt.Sprintf(", timeout=%q", op.timeout)
		}
		if op.spawns {
			args += ", spawns=True"
		}
		fmt.Fprintf(&b, "%s: Op[%s, %s] = Op(%s)\n", formatConstantName(op.name), op.args, op.result, args)
	}
	b.WriteString("\nOPERATIONS = {op.name: op for op in list(globals().values()) if isinstance(op, Op)}\n")
	return b.String()
}

// formatPythonRecord returns a TypedDict: a class, or a call if some key cannot
// be an attribute. A call's types are quoted, because it evaluates them eagerly.
func formatPythonRecord(r *record) string {
	if len(r.fields) == 0 {
		return fmt.Sprintf("class %s(TypedDict):\n    pass\n", r.name)
	}
	header, fieldFormat, footer := "class %s(TypedDict):\n", "    %s: %s\n", ""
	if slices.ContainsFunc(r.fields, func(f field) bool {
		return slices.Contains(pythonKeywords, f.key) || strings.ContainsAny(f.key, "-.$")
	}) {
		header, fieldFormat, footer = "%s = TypedDict(%[1]q, {\n", "    %q: %q,\n", "})\n"
	}
	var b strings.Builder
	fmt.Fprintf(&b, header, r.name)
	for _, f := range r.fields {
		typ := pythonSyntax.formatType(f.shape)
		if f.nullable {
			typ += " | None"
		}
		if f.optional {
			typ = "NotRequired[" + typ + "]"
		}
		fmt.Fprintf(&b, fieldFormat, f.key, typ)
	}
	return b.String() + footer
}

// formatPythonEnum returns a class for Reason, whose values callers access as
// attributes, and for any other enum a Literal of the strings that JSON holds.
func formatPythonEnum(e enum) string {
	if e.name != "Reason" {
		return fmt.Sprintf("type %s = Literal[%s]\n", e.name, quoteAll(e.values, ", "))
	}
	var b strings.Builder
	fmt.Fprintf(&b, "class %s(StrEnum):\n", e.name)
	for _, value := range e.values {
		fmt.Fprintf(&b, "    %s = %q\n", formatConstantName(value), value)
	}
	return b.String()
}
