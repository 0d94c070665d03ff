package sitedata

import (
	"iter"
	"sync"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/site/output"
)

// A Subject makes the files about one subject. It keeps what is slow to work out, so that the
// subject's page can use it too. It and its files are for use by one goroutine.
type Subject struct {
	Slug string
	// Composer composes the subject's snapshots.
	Composer *ledger.Composer
	// Passport returns the subject's passport, which it makes on the first call.
	Passport func() (*passport.Passport, error)

	ledger *ledger.Ledger
	// lastBundle is kept because the newest snapshot is asked for under three file names.
	lastBundle formattedBundle
}

// NewSubject returns the Subject for a slug that has receipts in the log.
func NewSubject(l *ledger.Ledger, slug string) *Subject {
	return &Subject{
		Slug:     slug,
		Composer: l.Composer(slug),
		Passport: sync.OnceValues(func() (*passport.Passport, error) { return l.Passport(slug) }),
		ledger:   l,
	}
}

// Files yields the subject's passport, its changes and its trust files. A withdrawn subject has
// only a passport.
func (s *Subject) Files() iter.Seq[output.File] {
	return func(yield func(output.File) bool) {
		if !yield(output.File{Name: passport.File(s.Slug), Make: makeJSON(s.Passport)}) {
			return
		}
		if s.ledger.Withdrawn(s.Slug) {
			return
		}
		for _, ref := range ChangesOf(s.ledger, s.Slug) {
			if !yield(output.File{Name: ChangeFile(ref.Receipt), Make: makeJSON(ref.Load)}) {
				return
			}
		}
		for _, file := range s.trustFiles() {
			if !yield(file) {
				return
			}
		}
	}
}

// makeJSON returns a function that loads a value and formats it with formatJSON.
func makeJSON[T any](load func() (T, error)) func() ([]byte, error) {
	return func() ([]byte, error) {
		value, err := load()
		if err != nil {
			return nil, err
		}
		return formatJSON(value)
	}
}

// formatJSON indents only a small file. Indentation nearly doubles a real inventory, and can make a
// deeply nested definition a hundred times as large.
func formatJSON(value any) ([]byte, error) {
	compact, err := canon.FormatCompact(value)
	if err != nil {
		return nil, err
	}
	limit := indentLimit(value)
	if len(compact) > limit || canon.IndentedSize(compact) > limit {
		return compact, nil
	}
	return canon.Format(value)
}

// indentLimit returns the size up to which a file is laid out for people. Proofs and anchors alone take a
// passport past the usual limit, so one that has little else is allowed more.
func indentLimit(value any) int {
	const usual = 16 << 10
	const smallInventory = 4 << 10

	p, isPassport := value.(*passport.Passport)
	if !isPassport {
		return usual
	}
	definitions := 0
	if p.Service != nil {
		for _, capability := range p.Capabilities {
			definitions += len(capability.Definition)
		}
	}
	if definitions > smallInventory {
		return usual
	}
	return budget.SmallFile
}
