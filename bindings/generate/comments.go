package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
)

// comments holds doc comments by "package.Type" and "package.Type.Field".
type comments struct {
	text map[string]string
	// borrowed holds, for `type A B`, the B whose fields A has.
	borrowed map[string]string
}

func readComments(folder string) (comments, error) {
	c := comments{map[string]string{}, map[string]string{}}
	return c, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err == nil {
			c.addFile(file)
		}
		return err
	})
}

func (c comments) addFile(file *ast.File) {
	for _, declaration := range file.Decls {
		group, is := declaration.(*ast.GenDecl)
		if !is || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			declared := spec.(*ast.TypeSpec)
			place := file.Name.Name + "." + declared.Name.Name
			c.text[place] = standalone(declared.Name.Name, cmp.Or(declared.Doc.Text(), group.Doc.Text()))
			switch other := declared.Type.(type) {
			case *ast.Ident:
				c.borrowed[place] = file.Name.Name + "." + other.Name
			case *ast.SelectorExpr:
				c.borrowed[place] = types.ExprString(other)
			default:
				c.addFields(place, other)
			}
		}
	}
}

func (c comments) addFields(place string, expression ast.Expr) {
	ast.Inspect(expression, func(node ast.Node) bool {
		member, is := node.(*ast.Field)
		if !is {
			return true
		}
		names := member.Names
		if names == nil { // embedded, and so named after its type
			written := types.ExprString(member.Type)
			names = []*ast.Ident{{Name: written[strings.LastIndexAny(written, "*.")+1:]}}
		}
		for _, name := range names {
			c.text[place+"."+name.Name] = standalone(name.Name, cmp.Or(member.Doc.Text(), member.Comment.Text()))
			c.addFields(place+"."+name.Name, member.Type)
		}
		return false
	})
}

var typeArguments = regexp.MustCompile(`\[.*\]`)

func (c comments) of(place string) string {
	place = typeArguments.ReplaceAllString(place, "")
	if found, has := c.text[place]; has {
		return found
	}
	if dot := strings.LastIndex(place, "."); c.borrowed[place[:dot]] != "" {
		return c.of(c.borrowed[place[:dot]] + place[dot:])
	}
	return ""
}

// standalone puts a comment on one line and drops the Go name that it starts
// with, which other languages spell differently: "Old is the earlier version."
// becomes "The earlier version."
func standalone(name, comment string) string {
	words := strings.Fields(comment)
	if len(words) > 2 && words[0] == name && words[1] != "and" {
		if words = words[1:]; words[0] == "is" || words[0] == "are" {
			words = words[1:]
		}
		words[0] = capital(words[0])
	}
	return strings.Join(words, " ")
}
