package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// A Check is a group of rules that is reported as one.
type Check string

// The checks that [Load] makes.
const (
	CheckReceipts  Check = "receipts"
	CheckKeys      Check = "keys"
	CheckChains    Check = "chains"
	CheckLog       Check = "log"
	CheckObjects   Check = "objects"
	CheckAnchors   Check = "anchors"
	CheckSnapshots Check = "snapshots"
)

// Checks lists them in the order that they are reported in.
var Checks = []Check{CheckReceipts, CheckKeys, CheckLog, CheckChains, CheckObjects, CheckAnchors, CheckSnapshots}

// A Fault is one broken rule. Its message begins with the name of a file.
type Fault struct {
	Check   Check  `json:"check"`
	Message string `json:"message"`
}

// Faults is every broken rule in a log.
type Faults []Fault

// Addf adds a fault.
func (f *Faults) Addf(check Check, format string, args ...any) {
	*f = append(*f, Fault{check, text.Visible(fmt.Sprintf(format, args...))})
}

// Unread reports whether an error is that of a disk or network, which proves nothing. Any
// other says that evidence is missing or damaged.
func Unread(err error) bool {
	damage := []error{ErrDamaged, fs.ErrNotExist, text.ErrTooLarge, text.ErrIrregular}
	return err != nil && !slices.ContainsFunc(damage, func(d error) bool { return errors.Is(err, d) })
}

// Absorb returns an error that is [Unread], and adds any other as a fault.
func (f *Faults) Absorb(check Check, err error) error {
	if err == nil || Unread(err) {
		return err
	}
	f.Addf(check, "%v", err)
	return nil
}

// Sorted puts the faults in an order that is the same on every run.
func (f Faults) Sorted() Faults {
	slices.SortFunc(f, func(a, b Fault) int {
		return cmp.Or(slices.Index(Checks, a.Check)-slices.Index(Checks, b.Check), cmp.Compare(a.Message, b.Message))
	})
	return f
}

// Err returns the first few faults as an error, or nil if there are none.
func (f Faults) Err() error {
	const most = 10
	if len(f) == 0 {
		return nil
	}
	var b strings.Builder
	for _, fault := range f[:min(most, len(f))] {
		b.WriteString("\n  " + fault.Message)
	}
	if len(f) > most {
		fmt.Fprintf(&b, "\n  and %d more", len(f)-most)
	}
	return problem.Invalidf("the registry's evidence does not verify:%s", &b).
		Hintf(`evidence is never edited: restore these files from git, or remove any that do not belong; "passport audit" lists every fault`)
}
