package uses_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/gate/uses"
)

func project(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

var run = uses.Name{Server: "my browser", Tool: "run_code"}

// places returns the mentions of run_code as FILE:LINE.
func places(t *testing.T, dir string, skip ...string) string {
	t.Helper()
	found, err := uses.Find(t.Context(), dir, []uses.Name{run, run}, skip...)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, mention := range found[run] {
		all = append(all, fmt.Sprint(mention.File, ":", mention.Line))
	}
	return strings.Join(all, " ")
}

func TestWholeNamesAreFound(t *testing.T) {
	cases := []struct{ line, withServer, anyServer string }{
		{`call("run_code", token="SECRET")`, "run_code", "run_code"},
		{`Use run_code.`, "run_code", "run_code"},
		{`"first\nrun_code"`, "run_code", "run_code"},
		{`请用run_code运行`, "run_code", "run_code"},
		{`run_code_unsafe, then run_code and run_code`, "run_code", "run_code"},
		{`"mcp__my_browser__run_code"`, "mcp__my_browser__run_code", "mcp__my_browser__run_code"},
		{`mcp__plugin_web_my-browser__run_code(*)`, "mcp__plugin_web_my-browser__run_code", "mcp__plugin_web_my-browser__run_code"},
		{`mcp_my-browser_run_code`, "mcp_my-browser_run_code", "mcp_my-browser_run_code"},
		{`my_browser_run_code: false`, "my_browser_run_code", ""},
		{`mcp__other__run_code`, "", "mcp__other__run_code"},
		{`SECRET__run_code`, "", "run_code"},
		{`run_code_unsafe mcp__my_browser__run_code_unsafe run_code-2 run_codes`, "", ""},
		{`dry_run_code rerun_code mcp__my_browser__dry_run_code RUN_CODE`, "", ""},
	}
	var lines []string
	for _, c := range cases {
		lines = append(lines, c.line)
	}
	anywhere := uses.Name{Tool: run.Tool}
	dir := project(t, map[string]string{"a.md": strings.Join(lines, "\r\n")})
	found, err := uses.Find(t.Context(), dir, []uses.Name{run, anywhere})
	if err != nil {
		t.Fatal(err)
	}
	want := map[uses.Name][]uses.Mention{}
	for i, c := range cases {
		for name, written := range map[uses.Name]string{run: c.withServer, anywhere: c.anyServer} {
			if written != "" {
				want[name] = append(want[name], uses.Mention{File: "a.md", Line: i + 1, Text: written})
			}
		}
	}
	for name := range want {
		if !slices.Equal(found[name], want[name]) {
			t.Errorf("%v:\n got %v\nwant %v", name, found[name], want[name])
		}
	}
}

func TestOnlyTheProjectsTextIsSearched(t *testing.T) {
	dir := project(t, map[string]string{
		".gitignore":          "build/\n",
		"build/a.js":          "run_code",
		"node_modules/a.js":   "run_code",
		"image.png":           "\x00 run_code",
		"latin.txt":           "caf\xe9 run_code",
		"passport.lock.json":  "run_code",
		"pins.json":           "run_code",
		"policy.toml":         "run_code",
		"src/wide.ps1":        "\xff\xfe\n\x00r\x00u\x00n\x00_\x00c\x00o\x00d\x00e\x00",
		"vendored/.gitignore": "b.txt",
		"vendored/a.txt":      "run_code",
		"vendored/b.txt":      "run_code",
	})
	outside := project(t, map[string]string{"a.txt": "run_code"})
	if err := os.Symlink(filepath.Join(outside, "a.txt"), filepath.Join(dir, "link.txt")); err != nil {
		t.Skip(err)
	}
	skip := []string{"./pins.json", filepath.Join(dir, "policy.toml")}
	if got := places(t, dir, skip...); got != "build/a.js:1 latin.txt:1 src/wide.ps1:2 vendored/a.txt:1 vendored/b.txt:1" {
		t.Errorf("outside git: %s", got)
	}
	for _, repository := range []string{dir, filepath.Join(dir, "vendored")} {
		if err := exec.CommandContext(t.Context(), "git", "init", "--quiet", repository).Run(); err != nil {
			t.Fatal(err)
		}
	}
	if got := places(t, dir, skip...); got != "latin.txt:1 node_modules/a.js:1 src/wide.ps1:2 vendored/a.txt:1" {
		t.Errorf("in git: %s", got)
	}
	if got := places(t, filepath.Join(dir, "src")); got != "wide.ps1:2" {
		t.Errorf("below the top: %s", got)
	}
	if got := places(t, filepath.Join(dir, "build")); got != "a.js:1" {
		t.Errorf("in an ignored folder: %s", got)
	}
}

func TestMentionsAreLimited(t *testing.T) {
	many := strings.Repeat("run_code\n", uses.MaxMentions-1)
	got := places(t, project(t, map[string]string{"a": many, "b": many}))
	if !strings.HasSuffix(got, " a:999 b:1") {
		t.Errorf("it ends with %s", got[len(got)-20:])
	}
}

func TestAnUnfinishedSearchSaysSo(t *testing.T) {
	dir := project(t, map[string]string{"a.txt": "run_code", "large.txt": strings.Repeat("x", 8000)})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := uses.Find(ctx, dir, []uses.Name{run}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gives %v", err)
	}

	if err := os.Truncate(filepath.Join(dir, "large.txt"), 64<<20+1); err != nil {
		t.Fatal(err)
	}
	found, err := uses.Find(t.Context(), dir, []uses.Name{run})
	if len(found[run]) != 1 || problem.KindOf(err) != problem.Unknown || !strings.Contains(fmt.Sprint(err), "large.txt") {
		t.Errorf("a large file gives %v, %v", found, err)
	}
}
