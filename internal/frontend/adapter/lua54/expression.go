package lua54

import "github.com/yuin/gopher-lua/ast"

const unaryPrecedence = 12

// getPrecedence returns how tightly a binary operator binds on each side, or zeros for another token.
func getPrecedence(operator string) (left, right int) {
	switch operator {
	case "or":
		return 1, 1
	case "and":
		return 2, 2
	case "<", ">", "<=", ">=", "~=", "==":
		return 3, 3
	case "|":
		return 4, 4
	case "~":
		return 5, 5
	case "&":
		return 6, 6
	case "<<", ">>":
		return 7, 7
	case "..":
		return 9, 8
	case "+", "-":
		return 10, 10
	case "*", "/", "//", "%":
		return 11, 11
	case "^":
		return 14, 13
	}
	return 0, 0
}

func (p *parser) parseExpressionList() (list []ast.Expr) {
	for more := true; more; more = p.accept(",") {
		list = append(list, p.parseExpression())
	}
	return list
}

func (p *parser) parseExpression() ast.Expr { return p.parseOperators(0) }

// parseOperators consumes the operators that bind more tightly than minPrecedence.
func (p *parser) parseOperators(minPrecedence int) ast.Expr {
	p.enterLevel()
	defer p.leaveLevel()
	line := p.current.line
	expression := locate(p, p.parseOperand(line), line)
	for length := 0; ; length++ {
		left, right := getPrecedence(p.current.kind)
		if left <= minPrecedence {
			return expression
		}
		p.checkChainLength(length)
		operator := p.advance()
		expression = locate(p, p.lowerBinary(operator, expression, p.parseOperators(right)), operator.line)
	}
}

func (p *parser) parseOperand(line int) ast.Expr {
	switch {
	case p.accept("not"):
		return &ast.UnaryNotOpExpr{Expr: p.parseOperators(unaryPrecedence)}
	case p.accept("-"):
		return &ast.UnaryMinusOpExpr{Expr: p.parseOperators(unaryPrecedence)}
	case p.accept("#"):
		return &ast.UnaryLenOpExpr{Expr: p.parseOperators(unaryPrecedence)}
	case p.accept("~"):
		return p.newOperatorCall("~", p.parseOperators(unaryPrecedence), &ast.NumberExpr{Value: "-1"}, line)
	case p.accept("nil"):
		return &ast.NilExpr{}
	case p.accept("true"):
		return &ast.TrueExpr{}
	case p.accept("false"):
		return &ast.FalseExpr{}
	case p.accept("..."):
		return &ast.Comma3Expr{}
	case p.accept("function"):
		return p.parseFunctionBody(line)
	case p.current.kind == tokenNumber:
		return &ast.NumberExpr{Value: p.advance().text}
	case p.current.kind == tokenString:
		return &ast.StringExpr{Value: p.advance().text}
	case p.current.kind == "{":
		return p.parseTable()
	}
	expression, _ := p.parseSuffixedExpression()
	return expression
}

func (p *parser) parseSuffixedExpression() (expression ast.Expr, isParenthesized bool) {
	expression, isParenthesized = p.parsePrimaryExpression()
	for length := 0; ; length, isParenthesized = length+1, false {
		p.checkChainLength(length)
		switch line := p.current.line; {
		case p.accept("."):
			expression = p.parseField(expression)
		case p.accept("["):
			expression = locate(p, &ast.AttrGetExpr{Object: expression, Key: p.parseExpression()}, line)
			p.expect("]")
		case p.accept(":"):
			expression = locate(p, &ast.FuncCallExpr{Receiver: expression, Method: p.parseName(), Args: p.parseArguments()}, line)
		case p.current.kind == "(" || p.current.kind == "{" || p.current.kind == tokenString:
			expression = locate(p, &ast.FuncCallExpr{Func: expression, Args: p.parseArguments()}, line)
		default:
			return expression, isParenthesized
		}
	}
}

func (p *parser) parsePrimaryExpression() (expression ast.Expr, isParenthesized bool) {
	if line := p.current.line; p.current.kind == tokenName {
		return locate(p, &ast.IdentExpr{Value: p.parseName()}, line), false
	}
	if !p.accept("(") {
		p.raiseExpected("an expression")
	}
	expression = p.parseExpression()
	p.expect(")")
	return truncateToOneValue(expression), true
}

func truncateToOneValue(expression ast.Expr) ast.Expr {
	switch multiple := expression.(type) {
	case *ast.FuncCallExpr:
		multiple.AdjustRet = true
	case *ast.Comma3Expr:
		multiple.AdjustRet = true
	}
	return expression
}

func (p *parser) parseField(object ast.Expr) ast.Expr {
	line := p.current.line
	return locate(p, &ast.AttrGetExpr{Object: object, Key: locate(p, &ast.StringExpr{Value: p.expect(tokenName).text}, line)}, line)
}

func (p *parser) parseArguments() (arguments []ast.Expr) {
	if line := p.current.line; p.current.kind == "{" || p.current.kind == tokenString {
		return []ast.Expr{locate(p, p.parseOperand(line), line)}
	}
	if p.expect("("); p.current.kind != ")" {
		arguments = p.parseExpressionList()
	}
	p.expect(")")
	return arguments
}

func (p *parser) parseTable() ast.Expr {
	table := &ast.TableExpr{}
	for p.expect("{"); p.current.kind != "}"; {
		field, lookahead := &ast.Field{}, *p.lexer
		if line := p.current.line; p.current.kind == tokenName && lookahead.scanToken().kind == "=" {
			field.Key = locate(p, &ast.StringExpr{Value: p.advance().text}, line)
		} else if p.accept("[") {
			field.Key = p.parseExpression()
			p.expect("]")
		}
		if field.Key != nil {
			p.expect("=")
		}
		if field.Value = p.parseExpression(); field.Key != nil {
			truncateToOneValue(field.Value)
		}
		if table.Fields = append(table.Fields, field); !p.accept(",") && !p.accept(";") {
			break
		}
	}
	p.expect("}")
	return table
}

func (p *parser) parseFunctionBody(line int) *ast.FunctionExpr {
	parameters := &ast.ParList{}
	p.expect("(")
	for more := p.current.kind != ")"; more; more = p.accept(",") {
		if parameters.HasVargs = p.accept("..."); parameters.HasVargs {
			break
		}
		parameters.Names = append(parameters.Names, p.parseName())
	}
	p.checkBinding(parameters.Names...)
	p.expect(")")
	function := &ast.FunctionExpr{ParList: parameters, Stmts: p.parseBlock()}
	p.expect("end")
	return locate(p, function, line)
}
