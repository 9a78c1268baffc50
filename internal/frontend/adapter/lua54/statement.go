package lua54

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// parser follows the grammar in section 9 of the Lua 5.4 reference manual.
type parser struct {
	*lexer
	current        token
	previousLine   int
	nesting        int
	tokenCount     int
	distinctTokens map[string]bool
}

func parseChunk(source, chunkName string) (body *ast.FunctionExpr, err error) {
	defer recoverSyntaxError(&err)
	p := &parser{lexer: newLexer(source, chunkName), distinctTokens: map[string]bool{}}
	p.advance()
	body = &ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: p.parseBlock()}
	p.expect(tokenEOF)
	return locate(p, body, 0), nil
}

// locate sets the first and last line of a node that has just been parsed.
func locate[Node ast.PositionHolder](p *parser, node Node, line int) Node {
	node.SetLine(line)
	node.SetLastLine(p.previousLine)
	return node
}

func (p *parser) advance() token {
	if p.tokenCount++; p.tokenCount > maxTokenCount {
		p.raiseError(false, "the chunk has more than %d tokens", maxTokenCount)
	}
	consumed := p.current
	p.current, p.previousLine = p.scanToken(), consumed.line
	if p.distinctTokens[consumed.text] = true; len(p.distinctTokens) > maxDistinctTokens {
		p.raiseError(false, "more than %d distinct names, strings and numbers", maxDistinctTokens)
	}
	return consumed
}

func (p *parser) accept(kind string) bool {
	if p.current.kind != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind string) token {
	if p.current.kind != kind {
		p.raiseExpected("'" + kind + "'")
	}
	return p.advance()
}

func (p *parser) raiseExpected(expected string) {
	p.raiseError(p.current.kind == tokenEOF, "%s expected near %.40q", expected, p.current.text)
}

func (p *parser) parseName() string { return p.expect(tokenName).text }

// checkBinding refuses to give _ENV a value, which would not redirect globals as it should.
func (p *parser) checkBinding(names ...string) {
	if slices.Contains(names, "_ENV") {
		p.raiseError(false, "setting _ENV is a Lua 5.4 feature that is not supported; index the table explicitly")
	}
}

// enterLevel counts one level of recursion, until leaveLevel.
func (p *parser) enterLevel() {
	if p.nesting++; p.nesting > maxNesting {
		p.raiseError(false, "blocks and expressions are nested more than %d deep", maxNesting)
	}
}

func (p *parser) leaveLevel() { p.nesting-- }

func (p *parser) checkChainLength(length int) {
	if length > maxChainLength {
		p.raiseError(false, "more than %d operators, calls or branches in a row", maxChainLength)
	}
}

func (p *parser) isBlockEnd() bool {
	return slices.Contains([]string{tokenEOF, "end", "else", "elseif", "until"}, p.current.kind)
}

func (p *parser) parseBlock() (statements []ast.Stmt) {
	p.enterLevel()
	defer p.leaveLevel()
	for !p.isBlockEnd() {
		line := p.current.line
		switch {
		case p.accept(";"):
		case p.accept("return"):
			statement := &ast.ReturnStmt{}
			if !p.isBlockEnd() && p.current.kind != ";" {
				statement.Exprs = p.parseExpressionList()
			}
			p.accept(";")
			return append(statements, locate(p, statement, line))
		default:
			statements = append(statements, locate(p, p.parseStatement(line), line))
		}
	}
	return statements
}

func (p *parser) parseDoBlock() []ast.Stmt {
	p.expect("do")
	statements := p.parseBlock()
	p.expect("end")
	return statements
}

func (p *parser) parseStatement(line int) ast.Stmt {
	switch {
	case p.current.kind == "do":
		return &ast.DoBlockStmt{Stmts: p.parseDoBlock()}
	case p.accept("if"):
		return p.parseIf(0)
	case p.accept("while"):
		return &ast.WhileStmt{Condition: p.parseExpression(), Stmts: p.parseDoBlock()}
	case p.accept("repeat"):
		statements := p.parseBlock()
		p.expect("until")
		return &ast.RepeatStmt{Stmts: statements, Condition: p.parseExpression()}
	case p.accept("for"):
		return p.parseFor(line)
	case p.accept("function"):
		return p.parseFunctionStatement(line)
	case p.accept("local"):
		return p.parseLocal(line)
	case p.accept("break"):
		return &ast.BreakStmt{}
	case p.accept("goto"):
		return &ast.GotoStmt{Label: p.parseName()}
	case p.accept("::"):
		label := &ast.LabelStmt{Name: p.parseName()}
		p.expect("::")
		return label
	}
	return p.parseCallOrAssignment(line)
}

func (p *parser) parseIf(branchIndex int) ast.Stmt {
	p.checkChainLength(branchIndex)
	statement := &ast.IfStmt{Condition: p.parseExpression()}
	p.expect("then")
	statement.Then = p.parseBlock()
	if line := p.current.line; p.accept("elseif") {
		statement.Else = []ast.Stmt{locate(p, p.parseIf(branchIndex+1), line)}
		return statement
	}
	if p.accept("else") {
		statement.Else = p.parseBlock()
	}
	p.expect("end")
	return statement
}

func (p *parser) parseFor(line int) ast.Stmt {
	names := []string{p.parseName()}
	if p.accept("=") {
		loop := &ast.NumberForStmt{Name: names[0], Init: p.parseExpression()}
		p.expect(",")
		if loop.Limit = p.parseExpression(); p.accept(",") {
			loop.Step = p.parseExpression()
		}
		loop.Stmts = p.parseDoBlock()
		return p.lowerNumericFor(loop, line)
	}
	for p.accept(",") {
		names = append(names, p.parseName())
	}
	p.expect("in")
	return p.lowerGenericFor(&ast.GenericForStmt{Names: names, Exprs: p.parseExpressionList(), Stmts: p.parseDoBlock()}, line)
}

func (p *parser) parseFunctionStatement(line int) ast.Stmt {
	var target ast.Expr = locate(p, &ast.IdentExpr{Value: p.parseName()}, line)
	for length := 0; p.accept("."); length++ {
		p.checkChainLength(length)
		target = p.parseField(target)
	}
	name := &ast.FuncName{Func: target}
	if p.accept(":") {
		name = &ast.FuncName{Receiver: target, Method: p.parseName()}
	}
	return &ast.FuncDefStmt{Name: name, Func: p.parseFunctionBody(line)}
}

func (p *parser) parseLocal(line int) ast.Stmt {
	if p.accept("function") {
		return &ast.LocalAssignStmt{Names: []string{p.parseName()}, Exprs: []ast.Expr{p.parseFunctionBody(line)}}
	}
	var names []string
	for more := true; more; more = p.accept(",") {
		if names = append(names, p.parseName()); p.accept("<") {
			if p.current.text == "close" {
				p.raiseError(false, "<close> is a Lua 5.4 feature that is not supported; use pcall")
			} else if p.current.text != "const" {
				p.raiseExpected("'const'")
			}
			p.advance()
			p.expect(">")
		}
	}
	var values []ast.Expr
	if p.accept("=") {
		values = p.parseExpressionList()
		if _, isNil := values[0].(*ast.NilExpr); !isNil { // portable modules declare `local _ENV = nil` as a check on themselves
			p.checkBinding(names...)
		}
	}
	return p.lowerLocal(names, values, line)
}

func (p *parser) parseCallOrAssignment(line int) ast.Stmt {
	var targets []ast.Expr
	for more := true; more; more = p.accept(",") {
		expression, isParenthesized := p.parseSuffixedExpression()
		_, isCall := expression.(*ast.FuncCallExpr)
		switch {
		case isCall && !isParenthesized && targets == nil:
			return &ast.FuncCallStmt{Expr: expression}
		case isCall || isParenthesized:
			p.raiseExpected("a call or an assignment")
		}
		if variable, ok := expression.(*ast.IdentExpr); ok {
			p.checkBinding(variable.Value)
		}
		targets = append(targets, expression)
	}
	p.expect("=")
	return p.lowerAssignment(targets, p.parseExpressionList(), line)
}
