package change

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
)

// declaredConstants returns the values of the constants in names.go, by the name of their type.
func declaredConstants(t *testing.T) map[string][]string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "names.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string][]string{}
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || spec.Type == nil {
			continue
		}
		typeName := spec.Type.(*ast.Ident).Name
		literal := spec.Values[0].(*ast.BasicLit).Value
		values[typeName] = append(values[typeName], strings.Trim(literal, `"`))
	}
	return values
}

func asStrings[S ~string](list []S) []string {
	var all []string
	for _, name := range list {
		all = append(all, string(name))
	}
	return all
}

// No policy could name a constant that is missing from its list.
func TestEveryConstantIsListed(t *testing.T) {
	declared := declaredConstants(t)
	for typeName, listed := range map[string][]string{
		"Code":       asStrings(Codes),
		"Reason":     asStrings(Reasons),
		"NoteCode":   asStrings(NoteCodes),
		"EntityKind": asStrings(EntityKinds),
	} {
		slices.Sort(listed)
		slices.Sort(declared[typeName])
		if !slices.Equal(listed, declared[typeName]) {
			t.Errorf("%s: the list has %q, and the constants are %q", typeName, listed, declared[typeName])
		}
	}
}

func TestIsKnownName(t *testing.T) {
	for name, want := range map[string]bool{
		"CAPABILITY_REMOVED": true,
		"MAX_LENGTH_LOWERED": true,
		"VERSION_UNCHANGED":  true,
		"MAX_LENGTH":         false,
		"capability_removed": false,
		"capability":         false,
		"":                   false,
	} {
		got := IsKnownName(name)
		if got != want {
			t.Errorf("IsKnownName(%q) = %v, want %v", name, got, want)
		}
	}
}
