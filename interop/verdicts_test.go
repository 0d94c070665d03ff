//go:build interop

package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/frozen"
	"github.com/passport/passport/internal/dev/fixture/passportvectors"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/verify"
)

func TestTheBrowserPassesThePassportVectors(t *testing.T) {
	t.Parallel()
	dir := passportvectors.Dir(t)
	got := mustRun(t, "node", "js/vectors.js", dir, dir)
	want := fmt.Sprintf("judged %d files", len(passportvectors.Load(t).Vectors))
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVerifiersAgreeOnFilesSavedInFormat1(t *testing.T) {
	t.Parallel()
	site := buildSite(frozen.Registry(t))
	c := newComparison(t, site, site+"/jwks.json")
	c.addSavedFiles(frozen.Saved(t).Dir)
	c.runBrowser(4)
}

// A reader may have pinned the keys before the log's upgrade or after it, and saved files at either time.
func TestVerifiersAgreeOnFilesSavedAcrossAnUpgrade(t *testing.T) {
	t.Parallel()
	mixed := filepath.Join(frozen.Saved(t).Dir, "..", "mixed")
	r := &testreg.Registry{T: t, Dir: t.TempDir()}
	r.Check(os.CopyFS(r.Dir, os.DirFS(mixed+"/registry")))
	site := buildSite(r)

	for _, pinned := range []string{"saved-1", "saved-2"} {
		c := newComparison(t, site, filepath.Join(mixed, pinned, "jwks.json"))
		c.addSavedFiles(mixed + "/saved-1")
		c.addSavedFiles(mixed + "/saved-2")
		c.runBrowser(10)
	}
}

// A comparison is a folder of files with the Go verifier's verdicts, for the browser's to judge.
type comparison struct {
	*testreg.Registry
	site     string
	jwksFile string
	opts     verify.Options
	set      passportvectors.Set
}

// newComparison gives both verifiers the same keys, and the tiles and any trusted root of one site.
func newComparison(t *testing.T, site, jwksFile string) *comparison {
	c := &comparison{Registry: &testreg.Registry{T: t, Dir: t.TempDir()}, site: site, jwksFile: jwksFile}
	c.set.Issuer = testreg.Issuer
	c.opts.Issuer = testreg.Issuer
	c.opts.ReadTile = verify.NewFSClient(os.DirFS(site)).ReadTile(t.Context())

	jwks, err := os.ReadFile(jwksFile)
	c.Check(err)
	c.opts.Keys, err = verify.ParseKeys(jwks)
	c.Check(err)

	root, err := os.ReadFile(site + "/verify/trusted_root.json")
	if os.IsNotExist(err) {
		return c
	}
	c.Check(err)
	c.opts.TrustedRoot, err = verify.ParseTrustedRoot(root)
	c.Check(err)
	return c
}

func (c *comparison) add(name string, data []byte, want passportvectors.Vector) {
	want.File = fmt.Sprintf("%s %d", name, len(c.set.Vectors))
	c.Write(want.File, data)
	c.set.Vectors = append(c.set.Vectors, want)
}

// addPassport adds a passport, and returns the Go verifier's verdict.
func (c *comparison) addPassport(name string, data []byte) verify.Verdict {
	result, err := verify.Passport(data, c.opts)
	c.Check(err)
	c.add(name, data, passportvectors.Vector{Verdict: result.Verdict, Complete: result.Valid && result.Claims.Complete})
	return result.Verdict
}

// addSavedFiles adds the passports, bundles and credentials in a folder. They are genuine, so none
// may be invalid.
func (c *comparison) addSavedFiles(dir string) {
	files, err := os.ReadDir(dir)
	c.Check(err)
	for _, file := range files {
		name := file.Name()
		if name == "jwks.json" || name == "checkpoint" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		c.Check(err)
		if c.addAnyKind(name, data) == verify.Invalid {
			c.T.Errorf("%s in %s is invalid", name, dir)
		}
	}
}

func (c *comparison) addAnyKind(name string, data []byte) verify.Verdict {
	if verify.KindOf(data) == verify.KindPassport {
		return c.addPassport(name, data)
	}
	result, err := verify.TrustPassport(data, c.opts)
	c.Check(err)
	c.add(name, data, passportvectors.Vector{Verdict: result.Verdict})
	return result.Verdict
}

// runBrowser has the browser's verifier judge the files, of which there must be some least number.
func (c *comparison) runBrowser(least int) {
	if len(c.set.Vectors) < least {
		c.T.Errorf("there are only %d files", len(c.set.Vectors))
	}
	index, err := canon.Marshal(c.set)
	c.Check(err)
	c.Write("index.json", index)
	c.T.Log(mustRun(c.T, "node", "js/vectors.js", c.Dir, c.site, c.jwksFile))
}
