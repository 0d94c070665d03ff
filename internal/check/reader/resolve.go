package reader

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Ref names a state, as SLUG@WHEN. Without When, it names the newest.
type Ref struct {
	Slug string
	When string
	// TakesNewest makes the reference name the newest of several states, and not be ambiguous.
	TakesNewest bool
}

const maxWhenLength = 256

// ParseRef reads SLUG or SLUG@WHEN.
func ParseRef(word string) (Ref, error) {
	name, when, hasWhen := strings.Cut(word, "@")
	if err := slug.Check(name); err != nil {
		return Ref{}, problem.Usagef("%w", err)
	}
	if hasWhen && (when == "" || len(when) > maxWhenLength) {
		return Ref{}, problem.Usagef("want a date, a time, a receipt's id or a version after %s@, of at most %d bytes", name, maxWhenLength)
	}
	return Ref{Slug: name, When: when}, nil
}

func (r Ref) String() string {
	return strings.TrimSuffix(r.Slug+"@"+r.When, "@")
}

// State returns the state that a reference names. WHEN is tried as a date or a time, then as a release or
// the start of a receipt's id, and last as a version that the service declared.
func (l *Log) State(ref Ref) (*State, error) {
	periods, err := l.periods(ref.Slug)
	if err != nil {
		return nil, err
	}
	if ref.When == "" {
		return l.newest(ref.Slug, periods)
	}
	when, isTime := parseTime(ref.When)
	if isTime {
		return l.atTimeOf(ref, periods, when)
	}

	matches := matching(periods, func(entry *ledger.Entry) bool {
		return isRelease(entry.Observed(), ref.When) || hasID(entry, ref.When)
	})
	if len(matches) > 0 {
		return l.choose(ref, periods, matches)
	}
	return l.declaring(ref, periods)
}

// periods returns those of a service, of which there is at least one.
func (l *Log) periods(name string) ([]*history.Period, error) {
	if err := l.CheckHas(name); err != nil {
		return nil, err
	}
	switch {
	case l.Ledger.Withdrawn(name):
		return nil, problem.Unknownf("%s was withdrawn at %s, and its states were deleted", name, l.Ledger.Tombstone(name).ObservedAt)
	case l.Ledger.Standing(name).Kind() != kind.Service:
		return nil, problem.Usagef("%s is not a service, and only a service has states", name).
			Hintf(`"passport log %s" lists its receipts`, name)
	}
	periods := history.Periods(l.Ledger, name)
	if len(periods) == 0 {
		return nil, problem.Unknownf("every observation of %s is under a revoked key, so anyone may have signed it", name)
	}
	return periods, nil
}

func (l *Log) newest(name string, periods []*history.Period) (*State, error) {
	current := history.Observations(l.Ledger, name)
	if len(current) == 0 {
		return nil, problem.Unknownf("the observation of the current release of %s is under a revoked key", name)
	}
	return l.stateOf(periods, current[len(current)-1]), nil
}

// atTimeOf is [Log.at], and says so if the word that was taken for a time is also a version.
func (l *Log) atTimeOf(ref Ref, periods []*history.Period, when time.Time) (*State, error) {
	state, err := l.at(ref.Slug, periods, when)
	declared := l.hints[ref.Slug]
	if l.isClone && len(ref.When) == len(time.DateOnly) {
		declared, _ = history.DeclaredVersions(l.Ledger, ref.Slug) // A time is answered without other states' inventories.
	}
	namesakes := matching(periods, func(entry *ledger.Entry) bool {
		return isRelease(entry.Observed(), ref.When) || slices.Contains(declared[string(entry.Observed().InventoryHash)], ref.When)
	})
	if len(namesakes) == 0 {
		return state, err
	}
	note := fmt.Sprintf("%s was taken for a date; it is also the version of %s", text.Quote(ref.When), refOf(namesakes[len(namesakes)-1]))
	if err != nil {
		return nil, problem.Unknownf("%w", err).Hintf("%s", note)
	}
	state.notef("%s", note)
	return state, nil
}

func (l *Log) at(name string, periods []*history.Period, when time.Time) (*State, error) {
	around := history.At(l.Ledger, name, when)
	if around == nil {
		first := canon.FormatTime(periods[0].First().Time)
		return nil, problem.Unknownf("nothing is known of %s before its first observation, at %s", name, first).
			Hintf("a date is that of an observation; a package's older releases go by their versions")
	}
	state := l.stateOf(periods, around.Last.Observation)
	state.setAsked(when, around)
	return state, nil
}

// timeLayouts has each way to write WHEN as a time, and the span that it stands for. A time with no zone
// is in UTC.
var timeLayouts = []struct {
	layout string
	span   time.Duration
}{
	{time.DateOnly, 24 * time.Hour},
	{"2006-01-02T15:04", time.Minute},
	{"2006-01-02T15:04Z07:00", time.Minute},
	{"2006-01-02T15:04:05", time.Second},
	{time.RFC3339, time.Second},
}

// parseTime returns the last millisecond of the day, the minute or the second that a word names.
func parseTime(word string) (when time.Time, isTime bool) {
	word = strings.Replace(strings.ToUpper(word), " ", "T", 1)
	for _, form := range timeLayouts {
		start, err := time.Parse(form.layout, word)
		if err != nil {
			continue
		}
		hasFraction := strings.ContainsAny(word, ".,")
		if hasFraction {
			return start, true
		}
		return start.Add(form.span - time.Millisecond), true
	}
	return time.Time{}, false
}

// idStart matches enough of an id that a version is not mistaken for it by chance.
var idStart = regexp.MustCompile(`^[0-9a-fA-F]{6,64}$`)

func hasID(entry *ledger.Entry, word string) bool {
	return idStart.MatchString(word) && strings.HasPrefix(entry.ID, strings.ToLower(word))
}

func isRelease(observation *receipt.Observation, word string) bool {
	if observation.Package == nil {
		return false
	}
	version := observation.Package.Version
	name, err := release.Parse(observation.Package.PURL)
	return word == version || err == nil && name.Ecosystem.IsVersion(word) && name.Ecosystem.Same(word, version)
}

// matching returns, for each period that has an observation which matches, the first that does.
func matching(periods []*history.Period, match func(*ledger.Entry) bool) []*ledger.Entry {
	var matches []*ledger.Entry
	for _, period := range periods {
		i := slices.IndexFunc(period.Observations, match)
		if i >= 0 {
			matches = append(matches, period.Observations[i])
		}
	}
	return matches
}

// choose returns the state of the newest match. The matches may be several periods of one state, as
// around an outage, but must not be different states.
func (l *Log) choose(ref Ref, periods []*history.Period, matches []*ledger.Entry) (*State, error) {
	newest := matches[len(matches)-1]
	differs := func(entry *ledger.Entry) bool { return !passport.SameState(entry.Observed(), newest.Observed()) }
	other := slices.IndexFunc(matches, differs)
	if other >= 0 && !ref.TakesNewest {
		return nil, errAmbiguous(ref, matches)
	}
	state := l.stateOf(periods, newest)
	if other >= 0 {
		state.notef("this is the newest of several states that %s names; the first is %s", ref, refOf(matches[other]))
	} else if len(matches) > 1 {
		state.notef("the same was seen in %s, from %s on", text.Count(len(matches)-1, "earlier period"), matches[0].ObservedAt)
	}
	return state, nil
}

// ErrAmbiguous marks the error for a reference that names several states. Its message lists them.
var ErrAmbiguous = errors.New("is ambiguous")

func errAmbiguous(ref Ref, matches []*ledger.Entry) error {
	const maxListed = 20
	var list strings.Builder
	if len(matches) > maxListed {
		fmt.Fprintf(&list, "\n  %d earlier ones, and", len(matches)-maxListed)
	}
	for _, entry := range matches[max(0, len(matches)-maxListed):] {
		fmt.Fprintf(&list, "\n  %s  %s  %s", refOf(entry), entry.ObservedAt, text.Visible(entry.Summary()))
	}
	return problem.Usagef("%s %w: it names %d states:%s", text.Visible(ref.String()), ErrAmbiguous, len(matches), list.String()).
		Hintf("choose one by its receipt, as above")
}

func refOf(entry *ledger.Entry) string {
	return entry.Subject + "@" + receipt.Short(entry.ID)
}

// declaring resolves a version that the service declared. That is in no receipt, so it takes either every
// inventory or the site's word on them.
func (l *Log) declaring(ref Ref, periods []*history.Period) (*State, error) {
	if err := l.checkNotOtherReceipt(ref); err != nil {
		return nil, err
	}
	declared := l.hints[ref.Slug]
	isHearsay := declared != nil
	if !isHearsay {
		var err error
		declared, err = history.DeclaredVersions(l.Ledger, ref.Slug)
		if err != nil {
			return nil, classify(err)
		}
	}
	matches := matching(periods, func(entry *ledger.Entry) bool {
		return slices.Contains(declared[string(entry.Observed().InventoryHash)], ref.When)
	})
	if len(matches) == 0 {
		return nil, l.errNoMatch(ref, isHearsay)
	}
	state, err := l.choose(ref, periods, matches)
	if err != nil || !isHearsay {
		return state, err
	}

	observation, err := state.Observation()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(history.VersionsOf(observation.Parts), ref.When) {
		return nil, problem.Invalidf("the site says that %s declares version %s, and it does not", state.Ref, text.Quote(ref.When))
	}
	state.notef("%s", hearsay)
	return state, nil
}

const hearsay = "completeness was not checked for declared versions: that no other state has this one is the site's word"

// checkNotOtherReceipt explains an id that is in the log, and names no state.
func (l *Log) checkNotOtherReceipt(ref Ref) error {
	for _, entry := range history.Of(l.Ledger, ref.Slug) {
		if !hasID(entry, ref.When) {
			continue
		}
		if entry.Observed() != nil {
			return problem.Unknownf("receipt %s is under a revoked key, so anyone may have signed it", receipt.Short(entry.ID))
		}
		return problem.Usagef("receipt %s is no observation: %s", receipt.Short(entry.ID), text.Visible(entry.Summary()))
	}
	return nil
}

var dateForm = regexp.MustCompile(`^\d{4}-\d\d-\d\d([Tt ]\d\d:|$)`)

func (l *Log) errNoMatch(ref Ref, isHearsay bool) error {
	if dateForm.MatchString(ref.When) {
		return problem.Usagef("%s is no valid date or time, and no known version of %s", text.Quote(ref.When), ref.Slug).
			Hintf("a date is written 2026-03-01, and a time 2026-03-01T14:30")
	}
	message := fmt.Sprintf("%s has no observed release, receipt or declared version %s", ref.Slug, text.Quote(ref.When))
	if isHearsay {
		message += "; completeness was not checked for declared versions, which are the site's word"
	}
	return problem.Unknownf("%s", message).
		Hintf(`"passport log %s" lists its receipts; a date is written 2026-03-01, and an id has at least 6 digits`, ref.Slug)
}
