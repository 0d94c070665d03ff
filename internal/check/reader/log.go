package reader

import (
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
)

// A Log is a registry's log at one moment, which has been checked.
type Log struct {
	// Ledger may lack snapshots, and the subjects that were not asked for.
	Ledger *ledger.Ledger
	Basis  Basis
	// Warnings say what was amiss with a site, and did not affect the log.
	Warnings []string

	// hints has, by subject, a site's unsigned word on the versions that each inventory declares.
	hints map[string]map[string][]string
	// isClone is set if an inventory can be read without a request.
	isClone bool
}

// A Basis says what an answer rests on.
type Basis struct {
	Issuer string `json:"issuer"`
	// Pinned is set if the log's keys follow from keys that the reader brought.
	Pinned bool `json:"pinned"`
	// TreeSize is the size of the newest checkpoint. No receipt under it was left out. It is 0 if nothing
	// is sealed, and completeness is then not checked at all.
	TreeSize int64 `json:"tree_size"`
	// SealedAt is the claimed time of the checkpoint's last leaf, or null.
	SealedAt canon.Optional `json:"sealed_at"`
	// Unsealed counts the receipts that were read and are not under the checkpoint.
	Unsealed int64 `json:"unsealed"`
	// Witnessed says in words how the checkpoint met the reader's policy. It is empty without a policy.
	Witnessed string `json:"witnessed,omitempty"`
}

// Over answers from a ledger that the caller has loaded and checked.
func Over(l *ledger.Ledger) *Log {
	basis := Basis{Issuer: l.Issuer, TreeSize: l.SealedSize(), Unsealed: l.Unsealed()}
	if l.Latest() != nil {
		last := l.LastEntryOf(l.Latest())
		if last != nil {
			basis.SealedAt = canon.Optional(last.ObservedAt)
		}
	}
	return &Log{Ledger: l, Basis: basis}
}

// CheckHas returns an error unless the log has a receipt about a subject.
func (l *Log) CheckHas(slug string) error {
	if l.Ledger.Has(slug) {
		return nil
	}
	return problem.Usagef("the log has no subject %s (completeness: %s)", slug, l.Basis.Completeness()).
		Hintf(`"passport log" lists what it has`)
}

// Keys says in words which keys the log was checked against.
func (b Basis) Keys() string {
	if b.Pinned {
		return "your pinned keys lead to every key of " + b.Issuer
	}
	return "not checked: without --jwks, this shows only that " + b.Issuer + " agrees with itself"
}

// Completeness says in words how far the log is known to lack nothing.
func (b Basis) Completeness() string {
	if b.TreeSize == 0 {
		return "not checked: nothing is sealed, so any receipt may be missing"
	}
	var words strings.Builder
	fmt.Fprintf(&words, "up to the checkpoint of size %d", b.TreeSize)
	if b.SealedAt != "" {
		fmt.Fprintf(&words, ", dated %s", b.SealedAt)
	}
	if b.Witnessed != "" {
		words.WriteString(", " + b.Witnessed)
	}
	words.WriteString("; not checked after that")
	if b.Unsealed > 0 {
		fmt.Fprintf(&words, " (%s not yet sealed)", text.Count(b.Unsealed, "receipt"))
	}
	return words.String()
}
