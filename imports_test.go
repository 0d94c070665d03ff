package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/version"
)

// mayImport has, for each stage, the stages that it may import besides base and itself.
// docs/design/architecture.md shows the same table.
var mayImport = map[string][]string{
	"base":     nil,
	"model":    nil,
	"signed":   {"model"},
	"config":   {"model"},
	"diff":     {"model"},
	"observe":  {"model", "config", "diff"},
	"log":      {"model", "signed"},
	"site":     {"model", "signed", "config", "diff", "log", "templates"},
	"operator": {"model", "signed", "config", "diff", "observe", "log", "site"},
	"check":    {"model", "signed", "config", "diff", "log", "site", "verify"},
	"gate":     {"model", "config", "diff", "observe", "check"},
	"serve":    {"model", "signed", "config", "diff", "observe", "log", "site", "operator", "check", "gate", "verify"},

	"verify":    {"model", "signed"},
	"templates": nil,
}

// ownImports returns, for each package that matches a pattern, those of this module that
// a template of "go list" gives for it. Paths are relative to the module.
func ownImports(t *testing.T, field, pattern string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, pattern).Output()
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], version.Module+"/")
		imports[importer] = nil
		for _, path := range paths[1:] {
			if relative, isOurs := strings.CutPrefix(path, version.Module+"/"); isOurs {
				imports[importer] = append(imports[importer], relative)
			}
		}
	}
	return imports
}

func stageOf(path string) string {
	stage, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
	return stage
}

func TestImportsFollowTheFlow(t *testing.T) {
	for importer, imports := range ownImports(t, "Imports", "./...") {
		stage := stageOf(importer)
		if importer == version.Module || stage == "cmd" || stage == "dev" {
			continue
		}
		allowed, listed := mayImport[stage]
		if !listed {
			t.Errorf("%s is in no stage", importer)
		}
		for _, imported := range imports {
			to := stageOf(imported)
			if to != "base" && to != stage && !slices.Contains(allowed, to) {
				t.Errorf("%s imports %s, but %s may not import %s", importer, imported, stage, to)
			}
		}
	}
}

func TestReadersReachNoObserverGitOrKey(t *testing.T) {
	for _, pattern := range []string{".", "./verify"} {
		for reader, dependencies := range ownImports(t, "Deps", pattern) {
			if !slices.Contains(dependencies, "internal/signed/receipt") {
				t.Fatalf("the dependencies of %s were not read: %q", reader, dependencies)
			}
			for _, path := range dependencies {
				stage := stageOf(path)
				if stage == "observe" || stage == "operator" || path == "internal/base/git" {
					t.Errorf("%s reaches %s", reader, path)
				}
			}
		}
	}
}

// A snapshot's bytes are frozen, and the rules of a standing may change.
func TestSnapshotsDoNotRestOnStandings(t *testing.T) {
	dependencies := ownImports(t, "Deps", "./internal/signed/snapshot")["internal/signed/snapshot"]
	if len(dependencies) == 0 || slices.Contains(dependencies, "internal/signed/standing") {
		t.Errorf("package snapshot depends on %q", dependencies)
	}
}
