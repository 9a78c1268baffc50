package lua54

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// gopher-lua compiles an expression straight into the register of the variable
// that receives it, even while the expression still reads that register or the
// ones above it. It is correct for the initializer of a new local, so assignments
// and loop headers are evaluated into temporaries first.

// operatorFunction is the upvalue that holds applyOperator. No script can spell it.
const operatorFunction = "(operator)"

// temporaries is a block under construction, whose locals hold intermediate values.
type temporaries struct {
	*parser
	line       int
	count      int
	statements []ast.Stmt
}

// declare evaluates values into count new locals, and returns references to them.
func (t *temporaries) declare(count int, values ...ast.Expr) (references []ast.Expr) {
	var names []string
	for range count {
		t.count++
		names = append(names, fmt.Sprintf("(temporary %d)", t.count))
		references = append(references, locate(t.parser, &ast.IdentExpr{Value: names[len(names)-1]}, t.line))
	}
	t.appendStatement(t.lowerLocal(names, values, t.line))
	return references
}

func (t *temporaries) appendStatement(statement ast.Stmt) {
	t.statements = append(t.statements, locate(t.parser, statement, t.line))
}

func (p *parser) lowerAssignment(targets, values []ast.Expr, line int) ast.Stmt {
	if _, isField := targets[0].(*ast.AttrGetExpr); isField && len(targets) == 1 && len(values) == 1 {
		return &ast.AssignStmt{Lhs: targets, Rhs: values}
	}
	block := &temporaries{parser: p, line: line}
	for _, target := range targets {
		if field, isField := target.(*ast.AttrGetExpr); isField {
			parts := block.declare(2, field.Object, field.Key)
			field.Object, field.Key = parts[0], parts[1]
		}
	}
	for index, value := range block.declare(len(targets), values...) {
		block.appendStatement(&ast.AssignStmt{Lhs: targets[index : index+1], Rhs: []ast.Expr{value}})
	}
	return &ast.DoBlockStmt{Stmts: block.statements}
}

func (p *parser) lowerGenericFor(loop *ast.GenericForStmt, line int) ast.Stmt {
	block := &temporaries{parser: p, line: line}
	loop.Exprs = block.declare(3, loop.Exprs...)
	block.appendStatement(loop)
	return &ast.DoBlockStmt{Stmts: block.statements}
}

func (p *parser) lowerNumericFor(loop *ast.NumberForStmt, line int) ast.Stmt {
	block := &temporaries{parser: p, line: line}
	if loop.Step == nil {
		loop.Step = &ast.NumberExpr{Value: "1"}
	}
	header := block.declare(3, loop.Init, loop.Limit, loop.Step)
	loop.Init, loop.Limit, loop.Step = header[0], header[1], header[2]
	block.appendStatement(loop)
	return &ast.DoBlockStmt{Stmts: block.statements}
}

// lowerLocal keeps gopher-lua from taking `local f = function` for `local function f`,
// in which f is visible to its own body.
func (p *parser) lowerLocal(names []string, values []ast.Expr, line int) ast.Stmt {
	if len(names) == 1 && len(values) == 1 {
		if _, isFunction := values[0].(*ast.FunctionExpr); isFunction {
			values = append(values, locate(p, &ast.NilExpr{}, line))
		}
	}
	return &ast.LocalAssignStmt{Names: names, Exprs: values}
}

func (p *parser) lowerBinary(operator token, left, right ast.Expr) ast.Expr {
	switch operator.kind {
	case "and", "or":
		return &ast.LogicalOpExpr{Operator: operator.kind, Lhs: left, Rhs: right}
	case "<", ">", "<=", ">=", "~=", "==":
		return &ast.RelationalOpExpr{Operator: operator.kind, Lhs: left, Rhs: right}
	case "..":
		return &ast.StringConcatOpExpr{Lhs: left, Rhs: right}
	case "&", "|", "~", "<<", ">>", "//":
		return p.newOperatorCall(operator.kind, left, right, operator.line)
	case "%":
		if _, isArithmetic := left.(*ast.ArithmeticOpExpr); isArithmetic {
			return p.newOperatorCall(operator.kind, left, right, operator.line)
		}
	}
	return &ast.ArithmeticOpExpr{Operator: operator.kind, Lhs: left, Rhs: right}
}

// newOperatorCall returns applyOperator(operator, left, right).
func (p *parser) newOperatorCall(operator string, left, right ast.Expr, line int) *ast.FuncCallExpr {
	return locate(p, &ast.FuncCallExpr{
		Func:      locate(p, &ast.IdentExpr{Value: operatorFunction}, line),
		Args:      []ast.Expr{locate(p, &ast.StringExpr{Value: operator}, line), p.widenOperand(left), p.widenOperand(right)},
		AdjustRet: true,
	}, line)
}

// widenOperand makes an operand keep all 64 bits, as hashes such as
// (hash * 16777619) & 0xffffffff require.
func (p *parser) widenOperand(operand ast.Expr) ast.Expr {
	if arithmetic, ok := operand.(*ast.ArithmeticOpExpr); ok && strings.Contains("+-*", arithmetic.Operator) {
		operand = p.newOperatorCall(arithmetic.Operator, arithmetic.Lhs, arithmetic.Rhs, arithmetic.Line())
	}
	if call, ok := operand.(*ast.FuncCallExpr); ok {
		if function, ok := call.Func.(*ast.IdentExpr); ok && function.Value == operatorFunction {
			call.Args = append(call.Args, locate(p, &ast.TrueExpr{}, call.Line()))
		}
	}
	return truncateToOneValue(operand)
}
