package store_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/frozen"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/site"
)

type cached struct {
	*testreg.Registry
	root  *os.Root
	cache *store.Cache
}

func withCache(t *testing.T, r *testreg.Registry) cached {
	store.CacheAlways(t)
	dir := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv("HOME", dir)
	root, err := os.OpenRoot(r.Dir)
	r.Check(err)
	t.Cleanup(func() { root.Close() })
	return cached{r, root, store.OpenCache(r.Dir)}
}

// load waits out the tick within which a file is too new to be cached.
func (c cached) load() (l *ledger.Ledger, spared int, err error) {
	time.Sleep(25 * time.Millisecond)
	loaded, err := store.LoadCached(c.root, c.cache)
	if err != nil {
		return nil, 0, err
	}
	spared = loaded.Spared()
	loaded.Remember()
	return loaded.Ledger, spared, nil
}

func (c cached) build(l *ledger.Ledger, out string, with *store.Cache) []byte {
	config, err := content.ReadConfig(c.root.FS())
	c.Check(err)
	_, err = site.New(c.root.FS(), config, l).Write(c.Path(out), with)
	c.Check(err)
	return c.Read(out + "/" + site.BuildFile)
}

func TestACacheChangesNoByte(t *testing.T) {
	r := withCache(t, testreg.New(t, true))
	release := 1
	server := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return example.Notes(release) }, nil))
	defer server.Close()
	observe := func() {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) // files of one second sort by id, and may not fold
		r.ObserveAt("notes", server.URL)
	}
	anchor := func() {
		r.Do(func(open *workspace.Workspace) (any, error) { return publish.Anchor(t.Context(), open) })
	}
	backdated := func() { // as after a clock is set back
		history := r.Ledger().History("notes")
		last := history[len(history)-1]
		o := *last.Observed()
		o.ObservedAt, o.Previous, o.ComparedWith = last.Time().Add(-time.Hour).Format(canon.TimeLayout), canon.Optional(last.ID), canon.Optional(last.ID)
		signed, err := r.Key().Sign(&o)
		r.Check(err)
		_, err = store.NewWriter(r.root).Receipt(signed)
		r.Check(err)
		r.Seal()
	}
	var signer *testreg.Agent
	var retired string
	steps := []struct {
		what string
		do   func()
	}{
		{"an exam", func() { r.Examine("alpha", "1.0.0", "") }}, {"a seal", r.Seal}, {"anchors", anchor},
		{"a repeat", observe}, {"another", observe}, {"a seal of repeats", r.Seal},
		{"a third", observe}, {"a fourth", observe}, {"a seal that goes on with their run", r.Seal}, {"an anchor that dates them", anchor},
		{"a repeat that is dated earlier", backdated},
		{"a change", func() { release++; observe() }}, {"its seal", r.Seal}, {"a new version", func() { r.Examine("alpha", "2.0.0", "") }},
		{"an agent", func() { signer = r.Agent("bot", "acme", "EdDSA") }},
		{"an outcome", func() { r.Submit(signer.Reports("alpha", "finance", agent.Success)) }}, {"their seal", r.Seal}, {"later anchors", anchor},
		{"prose", func() { r.Write(content.AboutFile("alpha"), []byte("About it.")) }},
		{"a folder that is gone", func() { r.Check(os.Rename(r.Path(content.SubjectDir("notes")), r.Path("aside"))) }},
		{"a folder that is back", func() { r.Check(os.Rename(r.Path("aside"), r.Path(content.SubjectDir("notes")))) }},
		{"a page", func() { r.Write("content/faq.md", []byte("# Questions")) }},
		{"another name", func() { r.Edit(content.ConfigFile, `name = "`, `name = "New `) }},
		{"a damaged site", func() { r.Write("warm/e/notes/index.html", nil); r.Remove("warm/objects") }},
		{"a rotation", func() { retired = r.Rotate().ID }}, {"a revoked subject", func() { r.Revoke("alpha") }},
		{"a template", func() { r.Write("templates/agent.html", []byte("{{.Page.Checkpoint}}")) }}, {"a seal that it shows", r.Seal},
		{"a revoked key", func() { r.RevokeKey(retired) }}, {"a last seal", r.Seal}, {"a withdrawal", func() { r.Withdraw("notes") }},
	}
	r.ObserveAt("notes", server.URL)
	for i, step := range steps {
		step.do()
		warm, spared, err := r.load()
		r.Check(err)
		if resumes := i > 0 && i < len(steps)-1; resumes != (spared > 0) {
			t.Errorf("after %s, the cache spared %d files", step.what, spared)
		}
		cold := r.Ledger()
		if len(warm.Entries) != len(cold.Entries) || !reflect.DeepEqual(ledger.Receipts(ledger.Unfolded(warm.Entries)), ledger.Receipts(ledger.Unfolded(cold.Entries))) {
			t.Errorf("after %s, the ledgers differ", step.what)
		}
		if !bytes.Equal(r.build(warm, "warm", r.cache), r.build(cold, "cold", nil)) {
			t.Fatalf("after %s, the sites differ", step.what)
		}
		if page := "/e/notes/index.html"; !bytes.Equal(r.Read("warm"+page), r.Read("cold"+page)) {
			t.Fatalf("after %s, %s is not what its hash says", step.what, page)
		}
	}
	before, err := os.Stat(r.Path("warm/e/alpha/index.html"))
	r.Check(err)
	r.build(r.Ledger(), "warm", r.cache)
	if after, err := os.Stat(r.Path("warm/e/alpha/index.html")); err != nil || !os.SameFile(before, after) {
		t.Errorf("an unchanged page was made again: %v", err)
	}
}

// An unchanged observation is not parsed, and a file that the cache has is not read.
func TestNoShortcutHidesAChange(t *testing.T) {
	r := withCache(t, frozen.Registry(t))
	l := r.Ledger()
	if l.Count() == len(l.Entries) {
		t.Fatal("nothing is folded")
	}
	// Each edit keeps the file's size and time, and is made while the cache has the file.
	refuses := func(name, old, changed string) {
		t.Helper()
		for range 2 {
			if _, spared, err := r.load(); err != nil {
				t.Fatal(err)
			} else if spared > 0 {
				break
			}
		}
		file := r.Read(name)
		info, err := os.Stat(r.Path(name))
		r.Check(err)
		if old == "" {
			r.Remove(name)
		} else {
			r.Edit(name, old, changed)
			r.Check(os.Chtimes(r.Path(name), info.ModTime(), info.ModTime()))
		}
		_, want := store.Load(r.root.FS())
		if _, _, err := r.load(); err == nil || want == nil || err.Error() != want.Error() {
			t.Errorf("with %q in %s, got %v, and without the cache %v", changed, name, err, want)
		} else if old != "" && !strings.Contains(err.Error(), filepath.Base(name)) {
			t.Errorf("%s is not named in %v", name, err)
		}
		r.Write(name, bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n")))
	}
	history := ledger.Unfolded(l.History("notes"))
	for i, e := range history {
		refuses(e.Name, e.Envelope.JWS, history[(i+1)%len(history)].Envelope.JWS)
		refuses(e.Name, e.ObservedAt, "2020"+e.ObservedAt[4:])
		refuses(e.Name, "", "")
	}
	first := l.Snapshots("notes")[0]
	refuses(first.Name, first.IssuedAt, "2020"+first.IssuedAt[4:])
	refuses(store.ObjectPath(history[0].Body.Objects()[0]), `"name"`, `"nome"`)
	refuses(l.Epochs[0].Name, l.Entries[0].ID, strings.Repeat("0", 64))
}

func TestNothingIsCachedIfFilesCameDuringTheLoad(t *testing.T) {
	r := withCache(t, frozen.Registry(t))
	time.Sleep(25 * time.Millisecond)
	loaded, err := store.LoadCached(r.root, r.cache)
	r.Check(err)
	pulled := store.EpochPath(len(loaded.Epochs) + 1)
	r.Write(pulled, nil)
	loaded.Remember()
	r.Remove(pulled)
	if _, spared, err := r.load(); err != nil || spared > 0 {
		t.Errorf("it spared %d files: %v", spared, err)
	}
}

func TestATornCacheIsIgnored(t *testing.T) {
	r := withCache(t, frozen.Registry(t))
	_, _, err := r.load()
	r.Check(err)
	dir, err := os.UserCacheDir()
	r.Check(err)
	saved, err := filepath.Glob(filepath.Join(dir, "passport", "*", "log"))
	if r.Check(err); len(saved) != 1 {
		t.Fatalf("want one cache, got %v", saved)
	}
	whole, err := os.ReadFile(saved[0])
	r.Check(err)
	for at := 20; at < len(whole); at += len(whole) / 16 {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 1
		for _, torn := range [][]byte{whole[:at], flipped} {
			r.Check(os.WriteFile(saved[0], torn, 0o600))
			if _, spared, err := r.load(); err != nil || spared > 0 {
				t.Errorf("damaged at byte %d, it spared %d files: %v", at, spared, err)
			}
		}
	}
}
