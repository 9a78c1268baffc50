package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
)

// source holds the comments and constants of a package's types, which reflection does not provide.
type source struct {
	docs      map[string]string   // on one line
	constants map[string][]string // of string types
}

func readSource(dir string) (source, error) {
	src := source{docs: map[string]string{}, constants: map[string][]string{}}
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return src, err
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return src, err
		}
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				src.add(decl)
			}
		}
	}
	return src, nil
}

func (src source) add(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			summary, _, _ := strings.Cut(decl.Doc.Text(), "\n\n")
			src.docs[spec.Name.Name] = strings.Join(strings.Fields(summary), " ")
		case *ast.ValueSpec:
			typ, named := spec.Type.(*ast.Ident)
			if !named || decl.Tok != token.CONST {
				continue
			}
			if literal, ok := spec.Values[0].(*ast.BasicLit); ok && literal.Kind == token.STRING {
				value, _ := strconv.Unquote(literal.Value) // the parser has checked it
				src.constants[typ.Name] = append(src.constants[typ.Name], value)
			}
		}
	}
}
