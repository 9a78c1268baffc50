package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tuitest.example/tui-test/protocol"
)

const maxVariantCount = 256

// variant is one combination of a matrix's values. Its zero value changes nothing.
type variant struct {
	labels           []string
	cols, rows       int
	profile, backend string
	env              []string
}

// matrix lists the dimensions in the order in which they were declared.
type matrix []dimension

type dimension struct {
	flag     string
	variable string // for --env
	values   []string
}

// addFlags parses the arguments of a matrix line.
func (m *matrix) addFlags(words []string) error {
	if len(words) == 0 {
		return errors.New("matrix takes --size, --env, --profile or --backend, as in matrix --size 80x24,40x12")
	}
	for len(words) > 0 {
		flag, list, hasValue := strings.Cut(words[0], "=")
		if words = words[1:]; !hasValue && len(words) > 0 {
			list, words = words[0], words[1:]
		}
		if err := m.addDimension(flag, list); err != nil {
			return err
		}
	}
	variantCount := 1
	for _, d := range *m {
		if variantCount *= len(d.values); variantCount > maxVariantCount {
			return fmt.Errorf("the matrix has more than %d combinations", maxVariantCount)
		}
	}
	return nil
}

func (m *matrix) addDimension(flag, list string) error {
	added := dimension{flag: flag}
	if flag == "--env" {
		var hasValue bool
		if added.variable, list, hasValue = strings.Cut(list, "="); !hasValue || added.variable == "" {
			return errors.New("invalid value for --env: expected NAME=VALUE,VALUE")
		}
	}
	index := slices.IndexFunc(*m, func(d dimension) bool { return d.flag == flag && d.variable == added.variable })
	if index < 0 {
		index, *m = len(*m), append(*m, added)
	}
	d := &(*m)[index]
	for value := range strings.SplitSeq(list, ",") {
		if flag == "--env" {
			value = strings.TrimPrefix(value, d.variable+"=")
		}
		if _, err := d.apply(variant{}, value); err != nil {
			return err
		}
		if len(d.values) <= maxVariantCount && !slices.Contains(d.values, value) {
			d.values = append(d.values, value)
		}
	}
	return nil
}

// apply returns v with this dimension set to value.
func (d *dimension) apply(v variant, value string) (variant, error) {
	switch d.flag {
	case "--size":
		if _, err := fmt.Sscanf(value+"\n", "%dx%d\n", &v.cols, &v.rows); err != nil || v.cols < 1 || v.rows < 1 {
			return v, fmt.Errorf("invalid value '%s' for --size: expected COLSxROWS, as in 80x24", value)
		}
	case "--env":
		value = d.variable + "=" + value
		v.env = append(slices.Clip(v.env), value)
	case "--profile":
		v.profile = value
	case "--backend":
		v.backend = value
	default:
		return v, fmt.Errorf("unknown flag '%s' for matrix: expected --size, --env, --profile or --backend", d.flag)
	}
	if value == "" {
		return v, fmt.Errorf("%s has an empty value", d.flag)
	}
	v.labels = append(slices.Clip(v.labels), value)
	return v, protocol.Normalize(&protocol.Spawn{Cols: v.cols, Rows: v.rows, Backend: v.backend})
}

// getVariants returns every combination. An empty matrix has one, the zero variant.
func (m *matrix) getVariants() []variant {
	variants := []variant{{}}
	for _, d := range *m {
		var extended []variant
		for _, base := range variants {
			for _, value := range d.values {
				v, _ := d.apply(base, value) // addDimension validated it
				extended = append(extended, v)
			}
		}
		variants = extended
	}
	return variants
}

func (v variant) formatTestName(name string) string {
	if v.labels == nil {
		return name
	}
	return name + " [" + strings.Join(v.labels, ", ") + "]"
}

func (v variant) formatSnapshotName(name string) string {
	if v.labels == nil {
		return name
	}
	return name + "@" + strings.Join(v.labels, ",")
}

// findConflict returns the flag with which spawn would override the variant, or "".
func (v variant) findConflict(spawn *protocol.Spawn) string {
	switch {
	case v.cols > 0 && spawn.Cols+spawn.Rows > 0:
		return "--cols or --rows"
	case v.profile != "" && spawn.ProfileName != "":
		return "--profile"
	case v.backend != "" && spawn.Backend != "":
		return "--backend"
	}
	return ""
}
