//go:build interop

package interop

import (
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/operator/setup"
	"github.com/passport/passport/internal/operator/workspace"
)

// registryOf creates a registry with an issuer of the test's choice, and one engine.
func registryOf(t *testing.T, issuer string) *testreg.Registry {
	r := &testreg.Registry{T: t, Dir: t.TempDir(), KeyFile: filepath.Join(t.TempDir(), "key")}
	plan := setup.Options{URL: issuer, Anchor: content.Anchor{Log: content.NoLog}}
	_, err := setup.Init(t.Context(), r.Dir, plan, workspace.Options{Env: os.LookupEnv, Now: time.Now, KeyFile: r.KeyFile, Notef: t.Logf, Warnf: t.Logf})
	r.Check(err)
	r.Examine("alpha", "1.0.0", "")
	return r
}

// deploy publishes a registry, and makes dir a copy of its site.
func deploy(r *testreg.Registry, dir string) {
	r.Publish()
	r.Check(os.RemoveAll(dir))
	r.Check(os.CopyFS(dir, os.DirFS(r.Path("site"))))
}

func TestReadersAreNotMisled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := registryOf(t, testreg.Issuer)
	r.Examine("beta", "1.0.0", "")
	r.Observe("notes", 1)
	deploy(r, dir+"/first")

	rotated := r.Copy(t)
	rotated.Rotate()
	deploy(rotated, dir+"/rotated")
	forked := r.Copy(t)
	forked.Observe("other", 1)
	deploy(forked, dir+"/forked")
	deploy(registryOf(t, "https://other.example"), dir+"/impostor")

	r.Revoke("alpha")
	r.Observe("notes", 2)
	deploy(r, dir+"/revoked")
	next := &example.Engine{Slug: "beta", Name: "An engine", Version: "2.0.0", Markets: "US"}
	r.Write(content.ManifestFile("beta"), []byte(next.Manifest(false)))
	r.Run("beta")
	deploy(r, dir+"/stale")
	r.Withdraw("alpha")
	deploy(r, dir+"/withdrawn")

	if said, err := exec.Command("node", "js/misled.js", dir, os.Getenv("PASSPORT_SCREENSHOTS")).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
}

var commandBlock = regexp.MustCompile("(?s)<pre class=\"commands\"[^>]*><code>(.*?)</code>|```sh\n(.*?)```")

// printedCommands returns every block of commands in a site, with a file that has it.
func printedCommands(r *testreg.Registry) map[string]string {
	blocks := map[string]string{}
	r.Check(filepath.WalkDir(r.Path("site"), func(name string, _ os.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".html" && filepath.Base(name) != "llms.txt" {
			return err
		}
		page, err := os.ReadFile(name)
		for _, match := range commandBlock.FindAllStringSubmatch(string(page), -1) {
			if isBadge := strings.HasPrefix(match[1], "[!["); !isBadge {
				blocks[html.UnescapeString(match[1])+match[2]] = name
			}
		}
		return err
	}))
	return blocks
}

func TestPrintedCommandsRunAsTyped(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, "../cmd/passport").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, repository := range map[string]string{"no repository": "", "a repository": "https://registry.example/source"} {
		t.Run(name, func(t *testing.T) {
			served := filepath.Join(t.TempDir(), "site")
			host := httptest.NewServer(http.FileServer(http.Dir(served)))
			defer host.Close()
			reader := &testreg.Registry{T: t, Dir: t.TempDir()}
			// expect deploys a registry, and runs those of its blocks that match in the reader's folder.
			expect := func(r *testreg.Registry, matching string, count int, pass bool) {
				t.Helper()
				deploy(r, served)
				ran := 0
				for block, page := range printedCommands(r) {
					if !regexp.MustCompile(matching).MatchString(block) {
						continue
					}
					ran++
					cmd := exec.Command("sh", "-c", block)
					cmd.Dir = reader.Dir
					cmd.Env = []string{
						"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "HTTPS_PROXY=http://127.0.0.1:0",
						"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url." + r.Dir + ".insteadOf", "GIT_CONFIG_VALUE_0=https://registry.example/source",
					}
					if pass {
						cmd.Args = []string{"sh", "-ec", block}
					}
					if said, err := cmd.CombinedOutput(); (err == nil) != pass {
						t.Errorf("%s: want success to be %t, got %v:\n%s\n%s", page, pass, err, block, said)
					}
				}
				if ran != count {
					t.Errorf("ran %d blocks, want %d", ran, count)
				}
			}
			create := func() *testreg.Registry {
				r := registryOf(t, host.URL)
				if repository != "" {
					r.Edit(content.ConfigFile, `repository = ""`, `repository = "`+repository+`"`)
					r.Git("commit", "-am", "Name the repository")
				}
				return r
			}
			// These are verify twice, cosign, audit and mcp, and with a repository the rebuild.
			all := 5
			if repository != "" {
				all++
			}
			r := create()
			expect(r, "", all, true)
			keys := string(reader.Read("jwks.json"))
			fork := r.Copy(t)
			r.Rotate()
			expect(r, "", all, true)

			checkpoint := string(reader.Read("checkpoint.txt"))
			fork.Observe("other", 1)
			expect(fork, "checkpoint.txt", 1, false)
			// The MCP server starts with any keys, and refuses each answer.
			expect(create(), "verify|audit", all-1, false)
			if string(reader.Read("jwks.json")) != keys || string(reader.Read("checkpoint.txt")) != checkpoint {
				t.Error("a command replaced what the reader keeps")
			}
		})
	}
}

func TestShorterLogsAreHeldToTheRememberedOne(t *testing.T) {
	t.Parallel()
	if said, err := exec.Command("node", "js/memory.js").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
}
