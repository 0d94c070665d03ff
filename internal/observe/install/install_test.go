package install

import (
	"errors"
	"io/fs"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/dev/fixture/index"
	"github.com/passport/passport/internal/model/release"
)

// A world is a loopback index, and a user whose npm and uv are pointed at it.
type world struct {
	*testing.T
	index.Index
	url, home string
}

func newWorld(t *testing.T, tool string) *world {
	if _, err := exec.LookPath(tool); err != nil || testing.Short() {
		t.Skip("it runs the real " + tool)
	}
	t.Parallel()
	w := &world{T: t, home: t.TempDir()}
	server := httptest.NewServer(&w.Index)
	t.Cleanup(server.Close)
	w.url = server.URL
	return w
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// installer returns that of a new command.
func (w *world) installer() *Installer {
	variables := index.Variables(w.url)
	variables["HOME"] = w.home
	variables["PATH"] = os.Getenv("PATH")
	return must(New(env.Of(variables), time.Now))
}

func (w *world) publish(name string, month time.Month, p index.Package) {
	p.Name = must(release.Parse(name))
	p.Published = time.Date(2025, month, 1, 0, 0, 0, 0, time.UTC)
	w.Publish(p)
}

func (w *world) release(in *Installer, word string) *Release {
	name := must(release.Parse(word))
	return must(must(in.List(w.Context(), name)).Choose(name))
}

func (w *world) wantLocked(resolution *Resolution, want string) {
	w.Helper()
	var got []string
	for _, locked := range resolution.Lock.Packages {
		got = append(got, locked.Name+"@"+locked.Version)
	}
	if strings.Join(got, " ") != want {
		w.Errorf("the lock has %s, want %s", got, want)
	}
}

func TestResolvingThenAndNow(t *testing.T) {
	for _, test := range []struct{ tool, prefix, need string }{{"npm", "npm:", "shapes@>=1"}, {"uv", "pypi:", "shapes>=1"}} {
		t.Run(test.tool, func(t *testing.T) {
			w := newWorld(t, test.tool)
			w.publish(test.prefix+"shapes@1.0.0", time.January, index.Package{})
			w.publish(test.prefix+"notes@1.0.0", time.February, index.Package{Tools: "[]", Needs: []string{test.need}})
			w.publish(test.prefix+"shapes@2.0.0", time.March, index.Package{})

			in := w.installer()
			notes := w.release(in, test.prefix+"notes")
			then := must(in.ResolvePublished(t.Context(), notes))
			w.wantLocked(then, "notes@1.0.0 shapes@1.0.0")
			w.wantLocked(must(in.ResolveToday(t.Context(), notes)), "notes@1.0.0 shapes@2.0.0")
			w.publish(test.prefix+"shapes@3.0.0", time.April, index.Package{})
			w.wantLocked(must(w.installer().ResolveToday(t.Context(), notes)), "notes@1.0.0 shapes@3.0.0")

			installed := must(in.Install(t.Context(), then.Lock))
			defer installed.Close()
			args := must(installed.Command("", false)).Args
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Stdin = strings.NewReader(`{"id":1,"method":"initialize"}` + "\n")
			if output, err := cmd.CombinedOutput(); !strings.Contains(string(output), "serverInfo") {
				t.Errorf("%v: %s", err, output)
			}

			// Another reader is refused a dependency that has been published anew.
			w.publish(test.prefix+"shapes@1.0.0", time.January, index.Package{Files: map[string]string{"new": "x"}})
			w.home = t.TempDir()
			if _, err := w.installer().Install(t.Context(), then.Lock); err == nil {
				t.Error("a file with another digest was installed")
			}
		})
	}
}

func TestNestedAliasedAndForeignPackages(t *testing.T) {
	w := newWorld(t, "npm")
	w.publish("npm:shapes@1.0.0", time.January, index.Package{})
	w.publish("npm:shapes@2.0.0", time.January, index.Package{})
	w.publish("npm:@a/old@1.0.0", time.January, index.Package{Needs: []string{"shapes@1"}})
	w.publish("npm:native@1.0.0", time.January, index.Package{Manifest: map[string]any{"os": []string{"aix"}}})
	w.publish("npm:notes@1.0.0", time.February, index.Package{
		Needs:    []string{"shapes@2", "@a/old@1", "first@npm:shapes@1"},
		Manifest: map[string]any{"optionalDependencies": map[string]string{"native": "1"}},
	})

	in := w.installer()
	installed := must(in.Install(t.Context(), must(in.ResolvePublished(t.Context(), w.release(in, "npm:notes"))).Lock))
	defer installed.Close()
	for folder, want := range map[string]string{"shapes": "2.0.0", "first": "1.0.0", "@a/old/node_modules/shapes": "1.0.0", "native": ""} {
		var got npmEntry
		_ = readJSON(filepath.Join(installed.Dir, "node_modules", folder, "package.json"), &got)
		if got.Version != want {
			t.Errorf("%s has version %q, want %q", folder, got.Version, want)
		}
	}
	if _, err := installed.Command("", true); !isUnfit(err, "it declares no program") {
		t.Errorf("got %v", err)
	}
}

func TestDependenciesOutsideTheIndexAreRefused(t *testing.T) {
	w := newWorld(t, "npm")
	w.publish("npm:shapes@1.0.0", time.January, index.Package{})
	for version, address := range map[string]string{"1.0.0": w.url + "/npm/shapes/-/shapes-1.0.0.tgz", "2.0.0": "git+" + w.url + "/a.git"} {
		w.publish("npm:notes@"+version, time.February, index.Package{Needs: []string{"shapes@" + address}})
		in := w.installer()
		if _, err := in.ResolvePublished(t.Context(), w.release(in, "npm:notes@"+version)); !isUnfit(err, reasonOutside) {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestPrivatePackagesAreMarked(t *testing.T) {
	w := newWorld(t, "npm")
	private := &index.Index{Token: "letmein"}
	private.Publish(index.Package{Name: must(release.Parse("npm:@corp/notes@1.0.0"))})
	private.Publish(index.Package{Name: must(release.Parse("npm:notes@1.0.0"))})
	server := httptest.NewServer(private)
	defer server.Close()
	npmrc := "@corp:registry=" + server.URL + "/npm/\r\n" + strings.TrimPrefix(server.URL, "http:") + "/:_authToken=letmein\r\n"
	if err := os.WriteFile(filepath.Join(w.home, ".npmrc"), []byte(npmrc), 0o600); err != nil {
		t.Fatal(err)
	}
	w.publish("npm:@open/notes@1.0.0", time.January, index.Package{})

	in := w.installer()
	for word, want := range map[string]bool{"npm:@corp/notes": true, "npm:@open/notes": false} {
		name := must(release.Parse(word))
		if must(in.HasOwnIndex(t.Context(), name)) != want || must(in.List(t.Context(), name)).Restricted != want {
			t.Errorf("%s: want %v", word, want)
		}
	}
	if _, err := in.List(t.Context(), must(release.Parse("npm:notes"))); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}

	w.url = server.URL
	if !must(w.installer().List(t.Context(), must(release.Parse("npm:notes")))).Restricted {
		t.Error("a package that took a token is not marked")
	}
}

func TestCacheEvictsTheOldestThatIsNotInUse(t *testing.T) {
	c := must(openCache(env.Of(map[string]string{CacheDirVariable: t.TempDir(), CacheSizeVariable: "1"})))
	age := 10 * time.Hour
	add := func(key string) func() {
		fill := func(dir string) error { return os.WriteFile(filepath.Join(dir, "file"), make([]byte, 300<<10), 0o644) }
		dir, unlock, err := c.installation(t.Context(), key, fill)
		if err != nil {
			t.Fatal(err)
		}
		age -= time.Hour
		if err := os.Chtimes(filepath.Dir(dir), time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		return unlock
	}
	defer add("aa")()
	add("bb")()
	add("cc")()
	add("ee")()

	var kept []string
	for _, entry := range c.newestFirst(installsDir) {
		kept = append(kept, entry.Name())
	}
	if got := strings.Join(kept, " "); got != "ee cc aa" {
		t.Errorf("the cache has %s", got)
	}
}
