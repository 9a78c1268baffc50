// Package protocol declares tui-test's API: the operations, their
// arguments and results, the kinds of error, and their wire format.
// It executes none of them.
//
// An operation is declared once. The command line, its help, the JSON-RPC
// methods and the reference all derive from that declaration; Param describes
// the struct tags. Result types list their fields in the order of their JSON
// keys, because the CLI's output has sorted keys.
package protocol

import (
	"reflect"
	"slices"
	"strings"
)

// Spec describes an operation, without type parameters.
type Spec struct {
	// Name is the JSON-RPC method. With spaces for dots it is the command.
	Name  string
	Help  string
	Group Group
	// Timeout is the class of the default timeout, for operations that wait.
	Timeout TimeoutClass
	// Alias is another command line for the operation, which help omits.
	Alias string

	Local    bool // the CLI executes it; no session handles it
	WireOnly bool // it has no command
	Spawns   bool // it starts a child, so it needs the caller's environment
	ReadOnly bool // it neither changes the session nor asserts anything

	Args, Result reflect.Type
}

// Command returns the words that name the operation on the command line.
func (s *Spec) Command() string { return strings.ReplaceAll(s.Name, ".", " ") }

// Op is an operation that takes an A and returns an R.
type Op[A, R any] struct{ *Spec }

// None means no arguments, or no result.
type None struct{}

var specs = make([]*Spec, 0, 128)

func declare[A, R any](s Spec) Op[A, R] {
	s.Args, s.Result = reflect.TypeFor[A](), reflect.TypeFor[R]()
	specs = append(specs, &s)
	return Op[A, R]{&s}
}

// Specs lists every operation, group by group.
func Specs() []*Spec { return SpecsUnder("") }

// SpecsUnder lists those whose names have a prefix.
func SpecsUnder(prefix string) []*Spec {
	all := slices.DeleteFunc(slices.Clone(specs), func(s *Spec) bool { return !strings.HasPrefix(s.Name, prefix) })
	slices.SortStableFunc(all, func(a, b *Spec) int { return int(a.Group) - int(b.Group) })
	return all
}

// Lookup returns the operation with a name or alias, or nil.
func Lookup(name string) *Spec {
	for _, s := range specs {
		if s.Name == name || s.Alias == name && name != "" {
			return s
		}
	}
	return nil
}

// Group is the heading that an operation is listed under.
type Group int

// The groups, in the order that help lists them.
const (
	GroupSession Group = iota
	GroupInput
	GroupInspect
	GroupWait
	GroupExpect
	GroupRecord
	GroupTools
)

func (g Group) String() string {
	return [...]string{"Sessions", "Input", "Inspection", "Waiting", "Expecting", "Recording and watching", "Tools"}[g]
}

// WarningReporter is a result that may carry a warning, which the CLI prints on stderr.
type WarningReporter interface{ GetWarning() string }

// TextFormatter is a result that has a text format other than its JSON.
type TextFormatter interface{ FormatText() string }
