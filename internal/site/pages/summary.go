package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
	"github.com/passport/passport/internal/site/sitedata"
)

// A summary is a subject in one line. It serves the front page, search.json, the badge, link
// previews and llms.txt. Only About and Detail may hold words that a subject wrote.
type summary struct {
	Slug   string    `json:"slug"`
	Kind   kind.Kind `json:"kind"`
	About  string    `json:"about"` // the subject's name or address
	State  string    `json:"state"`
	Tone   tone      `json:"tone"`
	Detail string    `json:"detail"`
	Day    string    `json:"day"` // the day of At
	// Change names the highest class in a service's newest change.
	Change     string `json:"change"`
	ChangeTone tone   `json:"changeTone"`
	// ChangeDay is that of publication if the change came with a release, and "" if that is not known.
	ChangeDay string `json:"changeDay"`
	// Break says when a service last had a breaking change, if a later change was of another class.
	Break string `json:"break"`

	// At is the time at which State was established.
	At string `json:"-"`
	// Unobserved is set if the subject's folder is gone. At is then its last observation.
	Unobserved bool `json:"-"`

	// lastChange and lastBreak are a service's newest change and newest breaking one, or nil.
	lastChange *ledger.Entry
	lastBreak  *ledger.Entry
	// market is the market of an engine's leading result.
	market string
	// adverseResult names the rejection or revocation of an engine that is no longer observed. It
	// stays in sight, so that deleting a folder does not hide it.
	adverseResult string
	// unknownBefore is the day up to which a revoked key leaves a service's changes unknown.
	unknownBefore string
	// movedOn is the day on which a service was first observed at its present target, if it had another.
	movedOn string
}

const (
	revokedKeyState = "Signed by a revoked key"

	maxAboutLength  = 200 // in characters
	maxShownDomains = 3
)

func summarizeAll(l *ledger.Ledger, index *sitedata.Index) []summary {
	var summaries []summary
	for _, listing := range index.Subjects {
		slug := listing.Subject
		s := summarize(listing, l.Standing(slug), countOutcomes(l, slug))
		if listing.Kind == kind.Service && !l.Standing(slug).KeyRevoked {
			s.describeChanges(datedChanges(l, slug))
		}
		summaries = append(summaries, s)
	}
	return summaries
}

// countOutcomes returns how many outcomes the subject's newest snapshot counts.
func countOutcomes(l *ledger.Ledger, slug string) int {
	composer := l.Composer(slug)
	newest := composer.Newest()
	if newest == nil || !slices.ContainsFunc(history.Of(l, slug), isOutcome) {
		return 0
	}
	return len(composer.Events(newest))
}

func isOutcome(entry *ledger.Entry) bool {
	return entry.Type == receipt.TypeOutcome
}

func summarize(listing sitedata.Listing, state *standing.Standing, outcomes int) summary {
	s := summary{
		Slug: listing.Subject,
		Kind: listing.Kind,
		At:   state.Receipts[len(state.Receipts)-1].ObservedAt,
	}

	var details []string
	switch listing.Kind {
	case kind.Withdrawn:
		s.setState("Withdrawn", quietTone)
	case kind.Agent:
		details = s.describeAgent(listing.Agent)
	case kind.Service:
		details = s.describeService(listing.Service, state.ServiceState)
	case kind.Engine:
		details = s.describeEngine(listing, state)
	}
	if listing.Unobserved != nil {
		s.markUnobserved(listing.Unobserved)
	}
	if outcomes > 0 {
		details = append(details, text.Count(outcomes, "outcome"))
	}

	s.About = text.Visible(cut(s.About, maxAboutLength))
	s.Detail = text.Visible(joinNonEmpty(" · ", append([]string{s.marketDetail()}, details...)...))
	s.Day = day(s.At)
	return s
}

func (s *summary) setState(state string, t tone) {
	s.State = state
	s.Tone = t
}

func (s *summary) describeAgent(listed *sitedata.ListedAgent) (details []string) {
	s.About = listed.Name
	s.At = listed.RegisteredAt
	s.setState("Registered", plainTone)
	if listed.KeyRevoked {
		s.setState(revokedKeyState, warnTone)
	}
	owner := cmp.Or(string(listed.Owner), "not known")
	domains := listed.Domains[:min(maxShownDomains, len(listed.Domains))]
	return []string{"owner " + owner, strings.Join(domains, ", ")}
}

func (s *summary) describeService(listed *sitedata.ListedService, state standing.ServiceState) (details []string) {
	latest := state.Latest.Observed()
	s.About = address(latest.Target)
	s.At = state.InspectedAt()
	if state.KeyRevoked {
		s.setState(revokedKeyState, warnTone)
		return nil
	}

	s.State = capitalize(observationWords(latest))
	if !latest.Conclusive {
		s.Tone = warnTone
	}
	if listed.Package != nil {
		details = append(details, "release "+cut(listed.Package.Version, maxValueLength))
	}
	if listed.Package != nil && listed.Package.Status != surface.Listed {
		details = append(details, string(listed.Package.Status))
	}
	if listed.LastMove != nil {
		s.movedOn = day(listed.LastMove.InspectedAt)
		details = append(details, "moved on "+s.movedOn)
	}
	if listed.ChangesUnknownBefore != "" {
		s.unknownBefore = day(listed.ChangesUnknownBefore)
		details = append(details, "changes before "+s.unknownBefore+" not known")
	}
	return details
}

// describeChanges takes a service's changes, oldest first.
func (s *summary) describeChanges(changes []*ledger.Entry) {
	for _, entry := range changes {
		s.lastChange = entry
		if isBreak(entry) {
			s.lastBreak = entry
		}
	}
	if s.lastChange == nil {
		return
	}
	highest := s.lastChange.Observed().Comparison.Highest
	s.Change = changeWords(highest)
	s.ChangeTone = classTone(highest)
	s.ChangeDay = day(datingOf(s.lastChange).At)
	if s.lastBreak != nil && s.lastBreak != s.lastChange {
		s.Break = "Last breaking change " + cmp.Or(day(datingOf(s.lastBreak).At), "undated")
	}
}

func changeWords(class change.Class) string {
	return "Changed: " + class.Words()
}

func (s *summary) describeEngine(listing sitedata.Listing, state *standing.Standing) (details []string) {
	s.About = listing.Declared.Name + " " + listing.Declared.Version
	exam := sitedata.LeadingExam(state, listing.FirstMarket)
	if exam == nil {
		s.setState("Not examined", quietTone)
		return nil
	}

	s.At = exam.ObservedAt
	s.market = exam.Market
	switch {
	case exam.Lifecycle == standing.Revoked:
		// A revocation stays in force whatever becomes of the key that signed the exam.
		s.setState(string(exam.Lifecycle), stopTone)
		s.At = exam.Revocation.ObservedAt
	case exam.KeyRevoked:
		s.setState(revokedKeyState, warnTone)
	case exam.Lifecycle == standing.Stale:
		s.setState(string(exam.Lifecycle), warnTone)
		s.At = state.Declared.ObservedAt
	case exam.Tier == engine.Rejected:
		s.setState(string(exam.Tier), stopTone)
	default:
		s.setState(string(exam.Tier), plainTone)
	}

	if len(state.Exams) == 1 {
		return nil
	}
	return []string{text.Count(len(state.Exams)-1, "more result")}
}

func (s *summary) markUnobserved(unobserved *sitedata.Unobserved) {
	if s.Tone == stopTone {
		s.adverseResult = "was " + s.State + " on " + s.market
	}
	// The tone is quiet because this is no failure of the subject's.
	s.setState("No longer observed", quietTone)
	s.At = unobserved.LastObservedAt
	s.Unobserved = true
}

// marketDetail names the market of an engine's result. An engine that is no longer observed shows
// no result, so its market appears only as part of an adverse one.
func (s *summary) marketDetail() string {
	switch {
	case s.Unobserved:
		return s.adverseResult
	case s.market != "":
		return "on " + s.market
	default:
		return ""
	}
}

// Sentence states the dated facts, with no words that the subject wrote.
func (s summary) Sentence() string {
	sentence := fmt.Sprintf("%s, as of %s.", s.State, s.Day)
	if s.Unobserved {
		sentence = fmt.Sprintf("%s; last observed on %s.", s.State, s.Day)
	}
	if s.adverseResult != "" {
		sentence += fmt.Sprintf(" It %s.", s.adverseResult)
	}
	if s.movedOn != "" {
		sentence += fmt.Sprintf(" Its address changed on %s.", s.movedOn)
	}
	if s.lastChange != nil {
		sentence += fmt.Sprintf(" %s, %s.", s.Change, datingOf(s.lastChange))
	}
	if s.Break != "" {
		sentence += fmt.Sprintf(" Its last breaking change was %s.", datingOf(s.lastBreak))
	}
	if s.unknownBefore != "" {
		sentence += fmt.Sprintf(" Changes before %s are not known.", s.unknownBefore)
	}
	return sentence
}
