package receipt_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"reflect"
	"slices"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/frozen"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
)

func TestTheFrozenRegistryHasEveryType(t *testing.T) {
	entries := frozen.Registry(t).Ledger().Entries
	for _, want := range receipt.Types {
		if !slices.ContainsFunc(entries, func(e *ledger.Entry) bool { return e.Type == want }) {
			t.Errorf("it has no %s", want)
		}
	}
}

func FuzzReceiptSurvivesBeingStored(f *testing.F) {
	r := frozen.Registry(f)
	for _, e := range r.Ledger().Entries {
		f.Add(r.Read(e.Name))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		first, err := receipt.Parse(file)
		if err != nil {
			return
		}
		stored, err := canon.Format(first.Envelope)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := receipt.Parse(stored); err != nil || !reflect.DeepEqual(first, again) {
			t.Errorf("%s came back as %+v, %v", file, again, err)
		}
	})
}

// Matching stands in for parsing, so it must accept nothing that parsing reads otherwise.
func FuzzFormAgreesWithParse(f *testing.F) {
	r := frozen.Registry(f)
	history := ledger.Unfolded(r.Ledger().History("notes"))
	like, next := history[2], r.Read(history[3].Name)
	var previous [sha256.Size]byte
	_, err := hex.Decode(previous[:], []byte(like.ID))
	r.Check(err)
	form := receipt.FormOf(like.Receipt)
	form.Expect(r.Read(like.Name))
	if _, ok := form.Match(next, previous); !ok {
		f.Fatal("the next unchanged observation does not match")
	}
	f.Add(uint(0), []byte{})
	f.Add(uint(bytes.Index(next, []byte(history[3].ObservedAt))), []byte("1969"))
	f.Add(uint(bytes.Index(next, []byte(history[3].Envelope.JWS))+len(history[3].Envelope.JWS)-2), []byte("\r\n"))
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		file := slices.Clone(next)
		copy(file[at%uint(len(file)):], patch)
		if repeat, ok := form.Match(file, previous); ok {
			if want, err := receipt.Parse(file); err != nil || !reflect.DeepEqual(want, form.Receipt(&repeat, previous)) {
				t.Errorf("%s matches, but parses as %+v, %v", file, want, err)
			}
		}
	})
}
