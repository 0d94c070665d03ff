package registry

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

func openNew(t *testing.T) *Registry {
	dir := t.TempDir()
	opts := Options{Env: os.LookupEnv, Now: time.Now, KeyFile: filepath.Join(t.TempDir(), "key"), Notef: t.Logf, Warnf: t.Logf}
	plan := InitOptions{URL: "https://registry.example", Anchor: content.Anchor{Log: content.NoLog}}
	if _, err := Init(t.Context(), dir, plan, opts); err != nil {
		t.Fatal(err)
	}
	r, err := Open(t.Context(), dir, Write, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	if err := r.needKey(); err != nil {
		t.Fatal(err)
	}
	return r
}

func oneTool(t *testing.T) *surface.Observation {
	seen, err := known.Protocols.Parse([]byte(`{"tools":[{"name":"a"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	seen.InspectedAt = canon.FormatTime(time.Now())
	return seen
}

func TestWhatReadersWouldRefuseIsNotStored(t *testing.T) {
	t.Parallel()
	r := openNew(t)
	inventory, err := canon.MarshalExact(oneTool(t).Inventory)
	if err != nil {
		t.Fatal(err)
	}
	for want, changes := range map[string]string{
		"nested more than 128 levels": strings.Repeat("[", 129) + strings.Repeat("]", 129),
		"an object has":               strings.Repeat("[", 100) + strings.Repeat("0,", 500_000) + "0" + strings.Repeat("]", 100),
		"$.surprise: unknown key":     `{"surprise":1}`,
	} {
		payload := &receipt.Observation{Outline: oneTool(t).Outline}
		payload.Comparison.State = "changed"
		payload.InventoryHash = canon.Optional(canon.Hash(inventory))
		payload.ChangesHash = canon.Optional(canon.Hash([]byte(changes)))
		_, err := r.record(r.key, receipt.TypeObservation, "service", payload, inventory, []byte(changes))
		if !errors.Is(err, errUnreadable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal that says %q", err, want)
		}
	}
	if len(r.writer.Written) > 0 {
		t.Errorf("%q were written", r.writer.Written)
	}
}

func TestAnUnreadableObservationIsRecordedAsInconclusive(t *testing.T) {
	t.Parallel()
	r := openNew(t)
	seen := oneTool(t)
	seen.Reason = strings.Repeat("x", receipt.MaxSize)
	if _, err := r.recordTask(&task{Subject: &content.Subject{Slug: "service", Kind: kind.Service}, observation: seen}, false); err != nil {
		t.Fatal(err)
	}
	log, err := store.Load(os.DirFS(r.Dir))
	if err != nil {
		t.Fatal(err)
	}
	if latest := log.Standing("service").Latest.Observed(); latest.Conclusive || latest.Reason != cannotBeStored {
		t.Errorf("got %.200v, want an inconclusive observation that says why", latest.Outline)
	}
}
