//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/frozen"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

// underCap is a command in a registry, with 1 GB of memory at most.
func underCap(r *testreg.Registry, args string) *exec.Cmd {
	cmd := exec.CommandContext(r.T.Context(), "sh", "-c", "ulimit -d 1000000; exec passport "+args)
	cmd.Dir = r.Dir
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+r.T.TempDir())
	return cmd
}

func capped(r *testreg.Registry, args string) (string, error) {
	out, err := underCap(r, args).CombinedOutput()
	return string(out), err
}

// kinds returns the first name of each shape in a folder, and in those below it.
func kinds(r *testreg.Registry) (names []string) {
	seen := map[string]bool{}
	variable := regexp.MustCompile(`[^/.]*\d[^/.]*|\b[a-f]{2}\b|subjects/[a-z]{4,}`)
	r.Check(fs.WalkDir(os.DirFS(r.Dir), ".", func(name string, _ fs.DirEntry, err error) error {
		shape := variable.ReplaceAllString(name, "*")
		if !seen[shape] && name != "." {
			seen[shape] = true
			names = append(names, name)
		}
		return err
	}))
	return names
}

// Each file and folder is moved out of the registry and linked to. A command that
// followed the link would find all as it should be, and succeed without a word of it.
func TestLinksAreNotFollowed(t *testing.T) {
	t.Parallel()
	r := frozen.Registry(t)
	outside := filepath.Join(t.TempDir(), "moved")
	for _, name := range []string{"content/index.md", "content/static/note.txt", "templates/style.css"} {
		r.Write(name, []byte("text"))
	}
	r.Remove("content/benchmarks") // which only an exam reads
	names := kinds(r)
	out, err := capped(r, "build")
	if err != nil || len(names) < 25 {
		t.Fatalf("%v\n%s\n%v", err, out, names)
	}
	if testing.Short() {
		names = []string{"content/subjects", "content/index.md", "keys/jwks.json", "receipts/log", "templates"}
	}
	for _, name := range names {
		r.Check(os.Rename(r.Path(name), outside))
		r.Check(os.Symlink(outside, r.Path(name)))
		commands := []string{"build"}
		if strings.HasPrefix(name, "receipts") || strings.HasPrefix(name, "keys") && name != "keys/trusted_root.json" {
			commands = append(commands, "audit --trusted-root "+trustedRoot(t))
		}
		if !strings.HasPrefix(name, "content/subjects/") { // where a fault is a warning
			commands = append(commands, "reproduce site")
		}
		for _, args := range commands {
			out, err := capped(r, args)
			if err == nil && !strings.Contains(out, "warning: "+name) {
				t.Errorf("%s follows a link at %s:\n%s", args, name, out)
			}
		}
		r.Check(os.Remove(r.Path(name)))
		r.Check(os.Rename(outside, r.Path(name)))
	}
	for _, args := range []string{"build", "reproduce site", "audit --trusted-root " + trustedRoot(t)} {
		if out, err := capped(r, args); err != nil {
			t.Errorf("%s fails even without links:\n%s", args, out)
		}
	}
}

func trustedRoot(t *testing.T) string {
	return frozen.Saved(t).Path("../registry/keys/trusted_root.json")
}

func TestBuildWritesThroughNoLink(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"site", "site/e", "site/index.html"} {
		r := frozen.Registry(t)
		outside := &testreg.Registry{T: t, Dir: t.TempDir()}
		if out, err := capped(r, "build"); err != nil {
			t.Fatal(out)
		}
		r.Check(os.Rename(r.Path(name), outside.Path("moved")))
		r.Check(os.Symlink(outside.Path("moved"), r.Path(name)))
		r.Check(exec.Command("cp", "-R", outside.Path("moved"), outside.Path("copy")).Run())
		r.Edit("content/registry.toml", `name = "`, `name = "Another `)
		out, _ := capped(r, "build") // it may refuse, or replace the link
		if diff, err := exec.Command("diff", "-rq", outside.Path("moved"), outside.Path("copy")).CombinedOutput(); err != nil {
			t.Errorf("it wrote through %s:\n%s%s", name, out, diff)
		}
	}
}
