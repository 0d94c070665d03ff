package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
	"github.com/passport/passport/internal/site/sitedata"
)

// A summary is a subject in one line: for the index and its search, a badge, a link
// preview and llms.txt. Only About and Detail have words that are not this program's.
type summary struct {
	Slug   string    `json:"slug"`
	Kind   kind.Kind `json:"kind"`
	About  string    `json:"about"`
	State  string    `json:"state"`
	Tone   tone      `json:"tone"`
	Detail string    `json:"detail"`
	Day    string    `json:"day"` // on which State was established
	// Change is the highest class in a service's newest change.
	Change     string `json:"change"`
	ChangeTone tone   `json:"changeTone"`
	ChangeDay  string `json:"changeDay"`

	At string `json:"-"`
	// Unobserved is set if the subject's folder is gone. At is then its last observation.
	Unobserved bool `json:"-"`

	market string // of an engine's leading result
	// adverse is the rejection or revocation of an engine that is no longer observed.
	// It stays in sight, so that deleting a folder does not hide it.
	adverse string
	// unknownBefore is the day up to which a revoked key leaves a service's changes unknown.
	unknownBefore string
}

// A tone is how much a state should stand out. None is an approval.
type tone string

const (
	quietTone tone = "quiet"
	warnTone  tone = "warn"
	stopTone  tone = "stop"
)

const (
	underRevokedKey  = "Signed by a revoked key"
	noLongerObserved = "No longer observed"
)

func day(at string) string { return fmt.Sprintf("%.10s", at) }

func classTone(c change.Class) tone {
	return map[change.Class]tone{change.Breaking: stopTone, change.Indeterminate: warnTone}[c]
}

// statusWords says how looking at a service, or at one part of it, went.
func statusWords(status surface.Status) string {
	return cmp.Or(map[surface.Status]string{
		surface.Valid: "listed in full", surface.Truncated: "not listed in full",
		surface.AuthRequired: "asks for authentication", surface.PaymentRequired: "asks for payment", surface.Forbidden: "refused this observer",
		surface.NotDetected: "none detected", surface.NotFound: "not found", surface.Invalid: "not valid",
		surface.NotFetched: "not fetched", surface.NotProbed: "declared, and not contacted",
	}[status], "not observed from here")
}

func observedWords(o *receipt.Observation) string {
	if o.Status == surface.Valid && !o.Fingerprint.Complete {
		return "listed in part" // it declares something that was not read
	}
	return statusWords(o.Status)
}

// capital is for this program's own words, which begin in ASCII.
func capital(s string) string { return strings.ToUpper(s[:min(1, len(s))]) + s[min(1, len(s)):] }

func summarize(l sitedata.Listing, s *standing.Standing, outcomes int) summary {
	sum := summary{Slug: l.Subject, Kind: l.Kind, At: s.Receipts[len(s.Receipts)-1].ObservedAt}
	var details []string
	switch l.Kind {
	case kind.Withdrawn:
		sum.State, sum.Tone = "Withdrawn", quietTone
	case kind.Agent:
		sum.About, sum.State, sum.At = l.Agent.Name, "Registered", l.Agent.RegisteredAt
		if details = append(details, "owner "+cmp.Or(string(l.Agent.Owner), "not known"), strings.Join(l.Agent.Domains[:min(3, len(l.Agent.Domains))], ", ")); s.Lapsed {
			sum.State, sum.Tone = underRevokedKey, warnTone
		}
	case kind.Service:
		sum.service(s.ServiceState)
		if before := l.Service.ChangesUnknownBefore; before != "" && !s.KeyRevoked {
			sum.unknownBefore = day(before)
			details = append(details, "changes before "+sum.unknownBefore+" not known")
		}
	case kind.Engine:
		sum.About = l.Declared.Name + " " + l.Declared.Version
		details = sum.engine(s, l.FirstMarket)
	}
	if l.Unobserved != nil {
		sum.markUnobserved(l.Unobserved)
		if sum.market != "" {
			details[0] = sum.adverse // in place of the market, which belongs with a result
		}
	}
	if outcomes > 0 {
		details = append(details, text.Count(outcomes, "outcome"))
	}
	const most = 200
	sum.About, sum.Detail, sum.Day = text.Visible(fmt.Sprintf("%.*s", most, sum.About)), text.Visible(strings.Join(slices.DeleteFunc(details, func(d string) bool { return d == "" }), " · ")), day(sum.At)
	return sum
}

func (sum *summary) markUnobserved(u *sitedata.Unobserved) {
	if sum.Tone == stopTone {
		sum.adverse = "was " + sum.State + " on " + sum.market
	}
	sum.State = noLongerObserved
	sum.Tone = quietTone // it is no failure of the subject's
	sum.At = u.LastObservedAt
	sum.Unobserved = true
}

func (sum *summary) service(w standing.ServiceState) {
	o := w.Latest.Observed()
	sum.About, sum.State, sum.At = address(o.Target), capital(observedWords(o)), o.ObservedAt
	if w.KeyRevoked {
		sum.State = underRevokedKey
	} else if c := passport.LastChangeOf(w); c != nil {
		sum.Change, sum.ChangeTone, sum.ChangeDay = "Changed: "+c.Comparison.Highest.Words(), classTone(c.Comparison.Highest), day(c.InspectedAt)
	}
	if w.KeyRevoked || !o.Conclusive {
		sum.Tone = warnTone
	}
}

func (sum *summary) engine(s *standing.Standing, market string) (details []string) {
	e := sitedata.LeadingExam(s, market)
	if e == nil {
		sum.State, sum.Tone = "Not examined", quietTone
		return nil
	}
	sum.At = e.ObservedAt
	sum.market = e.Market
	details = []string{"on " + e.Market}
	switch {
	case e.KeyRevoked:
		sum.State, sum.Tone = underRevokedKey, warnTone
	case e.Lifecycle == standing.Revoked:
		sum.State, sum.Tone, sum.At = string(e.Lifecycle), stopTone, e.Revocation.ObservedAt
	case e.Lifecycle == standing.Stale:
		sum.State, sum.Tone, sum.At = string(e.Lifecycle), warnTone, s.Declared.ObservedAt
	case e.Tier == engine.Rejected:
		sum.State, sum.Tone = string(e.Tier), stopTone
	default:
		sum.State = string(e.Tier)
	}
	if more := len(s.Exams) - 1; more > 0 {
		details = append(details, text.Count(more, "more result"))
	}
	return details
}

// Sentence states the dated facts, in this program's words alone.
func (sum summary) Sentence() string {
	s := fmt.Sprintf("%s, as of %s.", sum.State, sum.Day)
	if sum.Unobserved {
		s = fmt.Sprintf("%s; last observed on %s.", sum.State, sum.Day)
	}
	if sum.adverse != "" {
		s += " It " + sum.adverse + "."
	}
	if sum.Change != "" {
		s += fmt.Sprintf(" %s, on %s.", sum.Change, sum.ChangeDay)
	}
	if sum.unknownBefore != "" {
		s += fmt.Sprintf(" Changes before %s are not known.", sum.unknownBefore)
	}
	return s
}
