package workspace_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func TestWhatReadersWouldRefuseIsNotStored(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	seen, err := known.Protocols.Parse([]byte(`{"tools":[{"name":"a"}]}`))
	r.Check(err)
	inventory, err := canon.MarshalExact(seen.Inventory)
	r.Check(err)

	changesByRefusal := map[string]string{
		"nested more than 128 levels": strings.Repeat("[", 129) + strings.Repeat("]", 129),
		"an object has":               strings.Repeat("[", 100) + strings.Repeat("0,", 500_000) + "0" + strings.Repeat("]", 100),
		"$.surprise: unknown key":     `{"surprise":1}`,
	}
	r.Do(func(w *workspace.Workspace) (any, error) {
		for want, changes := range changesByRefusal {
			payload := &receipt.Observation{Outline: seen.Outline}
			payload.Comparison.State = "changed"
			payload.InventoryHash = canon.Optional(canon.Hash(inventory))
			payload.ChangesHash = canon.Optional(canon.Hash([]byte(changes)))

			_, err := w.Record(r.Key(), receipt.TypeObservation, "service", payload, inventory, []byte(changes))
			if !errors.Is(err, workspace.ErrUnreadable) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want a refusal that says %q", err, want)
			}
		}
		if len(w.Writer.Written) > 0 {
			t.Errorf("%q were written", w.Writer.Written)
		}
		return nil, nil
	})
}
