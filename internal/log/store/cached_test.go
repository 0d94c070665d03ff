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

// A cachedRegistry is a registry with a cache of its own.
type cachedRegistry struct {
	*testreg.Registry
	root  *os.Root
	cache *store.Cache
}

func withCache(t *testing.T, r *testreg.Registry) cachedRegistry {
	store.CacheAlways(t)
	dir := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv("HOME", dir)
	root, err := os.OpenRoot(r.Dir)
	r.Check(err)
	t.Cleanup(func() { root.Close() })
	return cachedRegistry{Registry: r, root: root, cache: store.OpenCache(r.Dir)}
}

// waitForFilesToSettle waits out the tick within which a file is too new to be cached.
func waitForFilesToSettle() { time.Sleep(25 * time.Millisecond) }

// load loads the log with the cache, updates the cache, and says how many files the cache spared.
func (r cachedRegistry) load() (l *ledger.Ledger, spared int, err error) {
	waitForFilesToSettle()
	loaded, err := store.LoadCached(r.root, r.cache)
	if err != nil {
		return nil, 0, err
	}
	spared = loaded.Spared()
	loaded.Remember()
	return loaded.Ledger, spared, nil
}

// build writes the site to a folder, and returns the file that has the hashes of all the others.
func (r cachedRegistry) build(l *ledger.Ledger, out string, cache *store.Cache) []byte {
	config, err := content.ReadConfig(r.root.FS())
	r.Check(err)
	_, err = site.New(r.root.FS(), config, l).Write(r.Path(out), cache)
	r.Check(err)
	return r.Read(out + "/" + site.BuildFile)
}

// repeatBackdated repeats a subject's last observation an hour earlier, as after a clock is set back.
func (r cachedRegistry) repeatBackdated(slug string) {
	history := r.Ledger().History(slug)
	last := history[len(history)-1]
	observation := *last.Observed()
	observation.ObservedAt = canon.FormatTime(last.Time().Add(-time.Hour))
	observation.Previous = canon.Optional(last.ID)
	observation.ComparedWith = canon.Optional(last.ID)

	signed, err := r.Key().Sign(&observation)
	r.Check(err)
	_, err = store.NewWriter(r.root).Receipt(signed)
	r.Check(err)
	r.Seal()
}

func sameReceipts(a, b *ledger.Ledger) bool {
	if len(a.Entries) != len(b.Entries) {
		return false
	}
	return reflect.DeepEqual(ledger.Receipts(ledger.Unfolded(a.Entries)), ledger.Receipts(ledger.Unfolded(b.Entries)))
}

func TestACacheChangesNoByte(t *testing.T) {
	r := withCache(t, testreg.New(t, true))
	release := 1
	notes := func(*http.Request) *mcp.Server { return example.Notes(release) }
	server := httptest.NewServer(mcp.NewStreamableHTTPHandler(notes, nil))
	defer server.Close()

	observe := func() {
		// Files of one second sort by id, and may not fold, so each observation gets its own second.
		nextSecond := time.Now().Truncate(time.Second).Add(time.Second)
		time.Sleep(time.Until(nextSecond))
		r.ObserveAt("notes", server.URL)
	}
	observeChange := func() {
		release++
		observe()
	}
	anchor := func() {
		r.Do(func(open *workspace.Workspace) (any, error) { return publish.Anchor(t.Context(), open) })
	}
	damageSite := func() {
		r.Write("warm/e/notes/index.html", nil)
		r.Remove("warm/objects")
	}
	rename := func(from, to string) { r.Check(os.Rename(r.Path(from), r.Path(to))) }

	var signer *testreg.Agent
	var retired string
	steps := []struct {
		what string
		do   func()
	}{
		{"an exam", func() { r.Examine("alpha", "1.0.0", "") }},
		{"a seal", r.Seal},
		{"anchors", anchor},
		{"a repeat", observe},
		{"another", observe},
		{"a seal of repeats", r.Seal},
		{"a third", observe},
		{"a fourth", observe},
		{"a seal that goes on with their run", r.Seal},
		{"an anchor that dates them", anchor},
		{"a repeat that is dated earlier", func() { r.repeatBackdated("notes") }},
		{"a change", observeChange},
		{"its seal", r.Seal},
		{"a new version", func() { r.Examine("alpha", "2.0.0", "") }},
		{"an agent", func() { signer = r.Agent("bot", "acme", "EdDSA") }},
		{"an outcome", func() { r.Submit(signer.Reports("alpha", "finance", agent.Success)) }},
		{"their seal", r.Seal},
		{"later anchors", anchor},
		{"prose", func() { r.Write(content.AboutFile("alpha"), []byte("About it.")) }},
		{"a folder that is gone", func() { rename(content.SubjectDir("notes"), "aside") }},
		{"a folder that is back", func() { rename("aside", content.SubjectDir("notes")) }},
		{"a page", func() { r.Write("content/faq.md", []byte("# Questions")) }},
		{"another name", func() { r.Edit(content.ConfigFile, `name = "`, `name = "New `) }},
		{"a damaged site", damageSite},
		{"a rotation", func() { retired = r.Rotate().ID }},
		{"a revoked subject", func() { r.Revoke("alpha") }},
		{"a template", func() { r.Write("templates/agent.html", []byte("{{.Page.Checkpoint}}")) }},
		{"a seal that it shows", r.Seal},
		{"a revoked key", func() { r.RevokeKey(retired) }},
		{"a last seal", r.Seal},
		{"a withdrawal", func() { r.Withdraw("notes") }},
	}

	r.ObserveAt("notes", server.URL)
	for i, step := range steps {
		step.do()
		warm, spared, err := r.load()
		r.Check(err)
		// There is no cache before the first step, and the withdrawal removes files that it has.
		shouldSpare := i > 0 && i < len(steps)-1
		if shouldSpare != (spared > 0) {
			t.Errorf("after %s, the cache spared %d files", step.what, spared)
		}

		cold := r.Ledger()
		if !sameReceipts(warm, cold) {
			t.Errorf("after %s, the ledgers differ", step.what)
		}
		if !bytes.Equal(r.build(warm, "warm", r.cache), r.build(cold, "cold", nil)) {
			t.Fatalf("after %s, the sites differ", step.what)
		}
		const page = "/e/notes/index.html"
		if !bytes.Equal(r.Read("warm"+page), r.Read("cold"+page)) {
			t.Fatalf("after %s, %s is not what its hash says", step.what, page)
		}
	}

	before, err := os.Stat(r.Path("warm/e/alpha/index.html"))
	r.Check(err)
	r.build(r.Ledger(), "warm", r.cache)
	after, err := os.Stat(r.Path("warm/e/alpha/index.html"))
	r.Check(err)
	if !os.SameFile(before, after) {
		t.Error("an unchanged page was made again")
	}
}

// refusesEdit replaces some text in a file, or removes the file if old is empty. A load must then
// fail in the same words with the cache as without it. The edit keeps the file's size and time, and
// is made while the cache has the file.
func (r cachedRegistry) refusesEdit(t *testing.T, name, old, changed string) {
	t.Helper()
	for range 2 {
		_, spared, err := r.load()
		r.Check(err)
		if spared > 0 {
			break
		}
	}

	original := r.Read(name)
	info, err := os.Stat(r.Path(name))
	r.Check(err)
	if old == "" {
		r.Remove(name)
	} else {
		r.Edit(name, old, changed)
		r.Check(os.Chtimes(r.Path(name), info.ModTime(), info.ModTime()))
	}

	_, want := store.Load(r.root.FS())
	_, _, got := r.load()
	switch {
	case got == nil || want == nil || got.Error() != want.Error():
		t.Errorf("with %q in %s, got %v, and without the cache %v", changed, name, got, want)
	case old != "" && !strings.Contains(got.Error(), filepath.Base(name)):
		t.Errorf("%s is not named in %v", name, got)
	}

	// The file comes back with other line ends, which must make no difference.
	r.Write(name, bytes.ReplaceAll(original, []byte("\n"), []byte("\r\n")))
}

// There are two shortcuts: a repeated observation is not parsed, and a cached file is not read.
func TestNoShortcutHidesAChange(t *testing.T) {
	r := withCache(t, frozen.Registry(t))
	l := r.Ledger()
	if l.Count() == len(l.Entries) {
		t.Fatal("nothing is folded")
	}

	history := ledger.Unfolded(l.History("notes"))
	for i, entry := range history {
		next := history[(i+1)%len(history)]
		r.refusesEdit(t, entry.Name, entry.Envelope.JWS, next.Envelope.JWS)
		r.refusesEdit(t, entry.Name, entry.ObservedAt, "2020"+entry.ObservedAt[4:])
		r.refusesEdit(t, entry.Name, "", "")
	}
	first := l.Snapshots("notes")[0]
	r.refusesEdit(t, first.Name, first.IssuedAt, "2020"+first.IssuedAt[4:])
	r.refusesEdit(t, store.ObjectPath(history[0].Body.Objects()[0]), `"name"`, `"nome"`)
	r.refusesEdit(t, l.Epochs[0].Name, l.Entries[0].ID, strings.Repeat("0", 64))
}

func TestNothingIsCachedIfFilesCameDuringTheLoad(t *testing.T) {
	r := withCache(t, frozen.Registry(t))
	waitForFilesToSettle()
	loaded, err := store.LoadCached(r.root, r.cache)
	r.Check(err)

	pulled := store.EpochPath(len(loaded.Epochs) + 1)
	r.Write(pulled, nil)
	loaded.Remember()
	r.Remove(pulled)

	_, spared, err := r.load()
	if err != nil || spared > 0 {
		t.Errorf("the cache spared %d files: %v", spared, err)
	}
}

func TestATornCacheIsIgnored(t *testing.T) {
	r := withCache(t, frozen.Registry(t))
	_, _, err := r.load()
	r.Check(err)

	dir, err := os.UserCacheDir()
	r.Check(err)
	saved, err := filepath.Glob(filepath.Join(dir, "passport", "*", "log"))
	r.Check(err)
	if len(saved) != 1 {
		t.Fatalf("want one cache, got %v", saved)
	}
	whole, err := os.ReadFile(saved[0])
	r.Check(err)

	for offset := 20; offset < len(whole); offset += len(whole) / 16 {
		flipped := bytes.Clone(whole)
		flipped[offset] ^= 1
		for _, torn := range [][]byte{whole[:offset], flipped} {
			r.Check(os.WriteFile(saved[0], torn, 0o600))
			_, spared, err := r.load()
			if err != nil || spared > 0 {
				t.Errorf("damaged at byte %d, the cache spared %d files: %v", offset, spared, err)
			}
		}
	}
}
