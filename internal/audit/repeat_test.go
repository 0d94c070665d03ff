package audit_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passport/passport/internal/fixture/frozen"
	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/internal/memo"
	"github.com/passport/passport/internal/store"
)

// An unchanged observation is neither parsed nor, once the memo knows it, verified again.
func TestNoShortcutHidesAChange(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	t.Setenv("HOME", cache)
	r := frozen.Registry(t)
	l := r.Ledger()
	history := ledger.Unfolded(l.History("notes"))
	if l.Count() == len(l.Entries) {
		t.Fatal("nothing is folded")
	}
	load := func() error {
		m := memo.Open(r.Dir)
		defer m.Save()
		_, err := store.Load(os.DirFS(r.Dir), m)
		return err
	}
	r.Check(load())
	for i, e := range history {
		file, other := r.Read(e.Name), history[(i+1)%len(history)]
		for old, changed := range map[string]string{e.Envelope.JWS: other.Envelope.JWS, e.ObservedAt: "2020" + e.ObservedAt[4:]} {
			r.Edit(e.Name, old, changed)
			if err := load(); err == nil || !strings.Contains(err.Error(), filepath.Base(e.Name)) {
				t.Errorf("with %s in %s, got %v", changed, e.Name, err)
			}
			r.Write(e.Name, file)
		}
		if r.Remove(e.Name); load() == nil {
			t.Errorf("%s is not missed", e.Name)
		}
		r.Write(e.Name, bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n")))
		r.Check(load())
		r.Write(e.Name, file)
	}
	dir, err := os.UserCacheDir()
	r.Check(err)
	saved, err := filepath.Glob(filepath.Join(dir, "passport", "*"))
	if r.Check(err); len(saved) != 1 {
		t.Fatalf("want one memo, got %v", saved)
	}
	r.Check(os.Truncate(saved[0], 100))
	r.Check(load())
}
