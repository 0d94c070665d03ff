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
	"github.com/passport/passport/internal/signed/receipt"
)

// A Check is a group of rules that is reported as one.
type Check string

// The checks that [Load] makes.
const (
	CheckReceipts  Check = "receipts"
	CheckKeys      Check = "keys"
	CheckLog       Check = "log"
	CheckChains    Check = "chains"
	CheckRounds    Check = "rounds"
	CheckHeads     Check = "heads"
	CheckObjects   Check = "objects"
	CheckAnchors   Check = "anchors"
	CheckSnapshots Check = "snapshots"
)

// Checks lists the checks in the order that they are reported in.
var Checks = []Check{
	CheckReceipts, CheckKeys, CheckLog, CheckChains, CheckRounds, CheckHeads, CheckObjects, CheckAnchors, CheckSnapshots,
}

// A Fault is one broken rule. Its message begins with the name of a file.
type Fault struct {
	Check   Check  `json:"check"`
	Message string `json:"message"`
}

// Faults is every broken rule in a log.
type Faults []Fault

// Addf adds a fault. The message may quote a hostile file, so its invisible characters are spelt out.
func (f *Faults) Addf(check Check, format string, args ...any) {
	message := text.Visible(fmt.Sprintf(format, args...))
	*f = append(*f, Fault{Check: check, Message: message})
}

// Unread reports whether an error is a failure of the disk or the network, which proves nothing.
// Any other error says that evidence is missing or damaged.
func Unread(err error) bool {
	if err == nil {
		return false
	}
	for _, damage := range []error{ErrDamaged, receipt.ErrInventory, fs.ErrNotExist, text.ErrTooLarge, text.ErrIrregular} {
		if errors.Is(err, damage) {
			return false
		}
	}
	return true
}

// Absorb returns an error that is [Unread]. It adds any other error as a fault, and returns nil.
func (f *Faults) Absorb(check Check, err error) error {
	if err == nil || Unread(err) {
		return err
	}
	f.Addf(check, "%v", err)
	return nil
}

// Sorted sorts the faults into an order that is the same on every run, and returns them without
// repeats. One damaged object can be found through several receipts.
func (f Faults) Sorted() Faults {
	slices.SortFunc(f, func(a, b Fault) int {
		return cmp.Or(
			cmp.Compare(slices.Index(Checks, a.Check), slices.Index(Checks, b.Check)),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(f)
}

// Err returns the first few faults as an error, or nil if there are none.
func (f Faults) Err() error {
	if len(f) == 0 {
		return nil
	}

	const maxShown = 10
	var list strings.Builder
	for _, fault := range f[:min(maxShown, len(f))] {
		list.WriteString("\n  " + fault.Message)
	}
	if len(f) > maxShown {
		fmt.Fprintf(&list, "\n  and %d more", len(f)-maxShown)
	}
	return problem.Invalidf("the registry's evidence does not verify:%s", list.String()).
		Hintf(`evidence is never edited: restore these files from git, or remove any that do not belong; ` +
			`"passport audit" lists every fault`)
}
