package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/manual"
)

// The commands in the manual are tested in cmd/passport/manual_test.go.

func TestManualLinksResolve(t *testing.T) {
	for _, page := range manual.Pages(t) {
		for _, link := range page.Links() {
			if strings.HasPrefix(link, "https://") {
				continue
			}
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target := page.Path
			if file != "" {
				target = path.Join(path.Dir(page.Path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page.Path, link, err)
				continue
			}
			if hasAnchor && !slices.Contains(manual.Read(t, target).Anchors(), anchor) {
				t.Errorf("%s links to %s, but %s has no such heading", page.Path, link, target)
			}
		}
	}
}

func TestManualIndexListsEveryPage(t *testing.T) {
	listed := manual.Read(t, "docs/README.md").Links()
	for _, page := range manual.Pages(t) {
		link, isInDocs := strings.CutPrefix(page.Path, "docs/")
		if isInDocs && link != "README.md" && !slices.Contains(listed, link) {
			t.Errorf("docs/README.md does not list %s", link)
		}
	}
}

func TestManualNamesRealPathsAndTargets(t *testing.T) {
	makefile, err := os.ReadFile("Makefile")
	if err != nil {
		t.Fatal(err)
	}
	sourcePath := regexp.MustCompile(`^(internal|cmd)/[a-z0-9_./-]+$`)
	makeTarget := regexp.MustCompile(`(?m)^make ([a-z-]+)`)

	for _, page := range manual.Pages(t) {
		for _, span := range page.Spans() {
			if !sourcePath.MatchString(span) {
				continue
			}
			if _, err := os.Stat(span); err != nil {
				t.Errorf("%s: %v", page.Path, err)
			}
		}
		for _, match := range makeTarget.FindAllStringSubmatch(page.Code(), -1) {
			if !strings.Contains(string(makefile), "\n"+match[1]+":") {
				t.Errorf("%s: the Makefile has no target %s", page.Path, match[1])
			}
		}
	}
}

// documentedNames has each set of names that users meet, and the page that must explain all of them.
var documentedNames = []struct {
	dir      string
	typeName string
	prefix   string // chooses constants without a type, by the start of their names
	page     string
}{
	{dir: "internal/model/change", typeName: "Class", page: "reference/rules.md"},
	{dir: "internal/model/change", typeName: "State", page: "reference/rules.md"},
	{dir: "internal/model/change", typeName: "Code", page: "reference/rules.md"},
	{dir: "internal/model/change", typeName: "Reason", page: "reference/rules.md"},
	{dir: "internal/model/change", typeName: "NoteCode", page: "reference/rules.md"},
	{dir: "internal/model/change", typeName: "EntityKind", page: "reference/rules.md"},
	{dir: "internal/model/surface", typeName: "Status", page: "reference/observing.md"},
	{dir: "internal/model/surface", typeName: "ListStatus", page: "reference/observing.md"},
	{dir: "internal/model/surface", typeName: "Evidence", page: "reference/observing.md"},
	{dir: "internal/model/surface", typeName: "Result", page: "reference/observing.md"},
	{dir: "internal/model/surface", typeName: "CapabilityKind", page: "reference/observing.md"},
	{dir: "internal/observe/mcp", typeName: "StopReason", page: "reference/observing.md"},
	{dir: "internal/diff/consistency", typeName: "checkName", page: "reference/observing.md"},
	{dir: "internal/model/engine", typeName: "Tier", page: "reference/engines.md"},
	{dir: "internal/model/engine", typeName: "Finding", page: "reference/engines.md"},
	{dir: "internal/signed/standing", typeName: "Lifecycle", page: "reference/engines.md"},
	{dir: "internal/signed/receipt", typeName: "Type", page: "reference/formats.md"},
	{dir: "internal/operator/run", typeName: "Status", page: "reference/commands.md"},
	{dir: "internal/check/reproduce", typeName: "Verdict", page: "reference/commands.md"},
	{dir: "internal/check/follow", typeName: "Event", page: "reference/following.md"},
	{dir: "internal/check/follow", typeName: "ConflictKind", page: "reference/following.md"},
	{dir: "internal/gate", typeName: "Verdict", page: "guides/gate-ci.md"},
	{dir: "internal/log/ledger", typeName: "Check", page: "design/trust.md"},
	{dir: "verify", prefix: "Check", page: "design/trust.md"},
	{dir: "verify", prefix: "Code", page: "reference/api.md"},
}

func TestManualExplainsEveryStatusAndCode(t *testing.T) {
	for _, set := range documentedNames {
		names := stringConstants(t, set.dir, set.typeName, set.prefix)
		if len(names) == 0 {
			t.Errorf("%s has no constants of type %q with the prefix %q", set.dir, set.typeName, set.prefix)
		}
		spans := manual.Read(t, "docs/"+set.page).Spans()
		for _, name := range names {
			if !slices.Contains(spans, name) {
				t.Errorf("docs/%s does not have %s, from %s", set.page, name, set.dir)
			}
		}
	}
}

// stringConstants returns the values of the constants of one type in a package, or else of those
// without a type whose names have a prefix.
func stringConstants(t *testing.T, dir, typeName, prefix string) []string {
	files, err := filepath.Glob(dir + "/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var values []string
	collect := func(node ast.Node) bool {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || len(spec.Values) != 1 || !isChosen(spec, typeName, prefix) {
			return true
		}
		if literal, ok := spec.Values[0].(*ast.BasicLit); ok && literal.Value != `""` {
			values = append(values, strings.Trim(literal.Value, `"`))
		}
		return true
	}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, collect)
	}
	return values
}

func isChosen(spec *ast.ValueSpec, typeName, prefix string) bool {
	if typeName == "" {
		return spec.Type == nil && strings.HasPrefix(spec.Names[0].Name, prefix)
	}
	declared, ok := spec.Type.(*ast.Ident)
	return ok && declared.Name == typeName
}

func TestManualInventsNoCode(t *testing.T) {
	words := map[string]bool{}
	upperCaseName := regexp.MustCompile(`[A-Z][A-Z0-9]*(_[A-Z0-9]+)+`)
	collect := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		extension := filepath.Ext(name)
		if extension != ".go" && extension != ".yml" {
			return nil
		}
		source, err := os.ReadFile(name)
		for _, word := range upperCaseName.FindAllString(string(source), -1) {
			words[word] = true
		}
		return err
	}
	for _, dir := range []string{"cmd", "internal", "verify"} {
		if err := filepath.WalkDir(dir, collect); err != nil {
			t.Fatal(err)
		}
	}

	pagesOfCodes := []string{"rules", "observing", "engines", "agents", "reputation", "api", "formats"}
	for _, name := range pagesOfCodes {
		page := manual.Read(t, "docs/reference/"+name+".md")
		for _, span := range page.Spans() {
			// A name that ends in _SLUG is a pattern for the name of a variable.
			isCode := span != "" && upperCaseName.FindString(span) == span && !strings.HasSuffix(span, "_SLUG")
			if isCode && !words[span] {
				t.Errorf("%s has %s, which the program does not", page.Path, span)
			}
		}
	}
}
