package lua54

import (
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const (
	maxExactInteger = 1 << 53
	rangeMessage    = "64-bit integers are a Lua 5.4 feature that is supported only within one expression; mask the value to 53 bits or fewer"
)

// wideInteger is an intermediate result that a float cannot hold. Only applyOperator sees one.
type wideInteger int64

func (w wideInteger) String() string     { return strconv.FormatInt(int64(w), 10) }
func (wideInteger) Type() lua.LValueType { return lua.LTNumber }

// applyOperator(operator, left, right, isIntermediate) evaluates a binary operator as Lua 5.4 does.
func applyOperator(state *lua.LState) int {
	operator, left, right := state.CheckString(1), state.Get(2), state.Get(3)
	leftFloat, leftIsNumber := toFloat(left)
	rightFloat, rightIsNumber := toFloat(right)
	leftInteger, leftIsInteger := toInteger(left)
	rightInteger, rightIsInteger := toInteger(right)
	switch isDivision := operator == "//" || operator == "%"; {
	case !leftIsNumber || !rightIsNumber:
		callMetamethod(state, operator, left, right)
	case leftIsInteger && rightIsInteger && (!isDivision || rightInteger != 0):
		result := applyIntegerOperator(operator, leftInteger, rightInteger)
		if -maxExactInteger <= result && result <= maxExactInteger {
			state.Push(lua.LNumber(result))
		} else if state.ToBool(4) {
			state.Push(wideInteger(result))
		} else {
			state.RaiseError("%s", rangeMessage)
		}
	case isDivision || strings.Contains("+-*", operator):
		state.Push(lua.LNumber(applyFloatOperator(operator, leftFloat, rightFloat)))
	case max(math.Abs(leftFloat), math.Abs(rightFloat)) > maxExactInteger:
		state.RaiseError("%s", rangeMessage)
	default:
		state.RaiseError("number has no integer representation")
	}
	return 1
}

func toFloat(value lua.LValue) (float64, bool) {
	switch number := value.(type) {
	case lua.LNumber:
		return float64(number), true
	case wideInteger:
		return float64(number), true
	case lua.LString:
		parsed, err := strconv.ParseFloat(strings.Trim(string(number), whitespace), 64)
		return parsed, err == nil
	}
	return 0, false
}

func toInteger(value lua.LValue) (int64, bool) {
	if wide, ok := value.(wideInteger); ok {
		return int64(wide), true
	}
	number, ok := toFloat(value)
	return int64(number), ok && number == math.Trunc(number) && math.Abs(number) <= maxExactInteger
}

func applyIntegerOperator(operator string, left, right int64) int64 {
	switch operator {
	case "+":
		return left + right
	case "-":
		return left - right
	case "*":
		return left * right
	case "&":
		return left & right
	case "|":
		return left | right
	case "~":
		return left ^ right
	case "<<":
		return shiftLeft(left, right)
	case ">>":
		return shiftLeft(left, -right)
	}
	quotient := left / right
	if left%right != 0 && (left < 0) != (right < 0) {
		quotient--
	}
	if operator == "%" {
		return left - quotient*right
	}
	return quotient
}

func shiftLeft(value, count int64) int64 {
	if count < 0 {
		return int64(uint64(value) >> uint64(-count))
	}
	return value << count
}

func applyFloatOperator(operator string, left, right float64) float64 {
	switch operator {
	case "+":
		return left + right
	case "-":
		return left - right
	case "*":
		return left * right
	case "//":
		return math.Floor(left / right)
	}
	remainder := math.Mod(left, right)
	if remainder != 0 && (remainder < 0) != (right < 0) {
		remainder += right
	}
	return remainder
}

func callMetamethod(state *lua.LState, operator string, left, right lua.LValue) {
	name := map[string]string{
		"+": "__add", "-": "__sub", "*": "__mul", "%": "__mod", "//": "__idiv",
		"&": "__band", "|": "__bor", "~": "__bxor", "<<": "__shl", ">>": "__shr",
	}[operator]
	for _, operand := range []lua.LValue{left, right} {
		if _, isWide := operand.(wideInteger); isWide {
			state.RaiseError("%s", rangeMessage)
		}
	}
	for _, operand := range []lua.LValue{left, right} {
		if metamethod := state.GetMetaField(operand, name); metamethod != lua.LNil {
			state.Push(metamethod)
			state.Push(left)
			state.Push(right)
			state.Call(2, 1)
			return
		}
	}
	state.RaiseError("attempt to apply '%s' to a %s and a %s", operator, left.Type(), right.Type())
}
