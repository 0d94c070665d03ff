package pages

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
	"github.com/passport/passport/internal/site/sitedata"
)

// engineDetails are the fields of a [subjectPage] that engine.html shows.
type engineDetails struct {
	Declared *engine.Manifest
	Exams    []examView
	// Headline is a leading rejection if there is one, or else the result on the first market.
	Headline *standing.Exam
	// Unexamined lists the declared markets that have no result.
	Unexamined []string
	// Redeclared is the last receipt that recorded a change of manifest, or nil.
	Redeclared *receipt.Receipt
	// TierChanges has the last fall in tier, and then the last rise if that came after it.
	TierChanges []tierChange
	// ChangedAt is the time of the last change of manifest or of tier, or "".
	ChangedAt string
	// ResultProofs are the proofs of each result, in the passport's order.
	ResultProofs []passport.Proofs
}

// A tierChange is an exam that gave another tier than the one before it.
type tierChange struct {
	*receipt.Verification
	From engine.Tier
	Fell bool
}

// An examView is an engine's result on one benchmark.
type examView struct {
	*standing.Exam
	Proofs    passport.Proofs
	Benchmark *engine.Benchmark // nil if the market had none
	Doubt     string            // why the anchor puts the claimed time in doubt, or ""
	// RejectedSince is set if the rejection that heads the page came after this tier.
	RejectedSince bool
}

func (r *Renderer) engineDetailsOf(p *passport.Passport) (engineDetails, error) {
	manifest, err := engine.RecordedManifest(p.Manifest.Document)
	if err != nil {
		return engineDetails{}, err
	}
	state := r.ledger.Standing(p.Subject.Slug)
	markets := manifest.Strategy.Markets
	exams, err := r.examViews(p, state, markets)
	if err != nil {
		return engineDetails{}, err
	}
	hasResult := func(market string) bool { return state.Headline(market) != nil }
	counted := r.countedHistory(p.Subject.Slug)
	details := engineDetails{
		Declared:    manifest,
		Exams:       exams,
		Headline:    sitedata.LeadingExam(state, markets[0]),
		Unexamined:  slices.DeleteFunc(slices.Clone(markets), hasResult),
		Redeclared:  lastManifestChange(counted),
		TierChanges: lastTierChanges(counted),
	}
	for _, result := range p.Results {
		details.ResultProofs = append(details.ResultProofs, result.Proofs)
	}
	if details.Redeclared != nil {
		details.ChangedAt = details.Redeclared.ObservedAt
	}
	for _, changed := range details.TierChanges {
		details.ChangedAt = max(details.ChangedAt, changed.ObservedAt)
	}
	return details, nil
}

var tiersLowestFirst = []engine.Tier{engine.Rejected, engine.ConnectionVerified, engine.SchemaOnly, engine.SchemaVerified}

// lastTierChanges compares each exam with the one before it on the same benchmark. An engine is rejected
// whatever the market, so a rejection on a new benchmark is compared with the last exam on any.
func lastTierChanges(history []*ledger.Entry) []tierChange {
	var changes []tierChange
	var lastTier engine.Tier
	tierOn := map[[2]string]engine.Tier{} // by market and benchmark
	for _, entry := range history {
		exam, isExam := entry.Body.(*receipt.Verification)
		if !isExam {
			continue
		}
		benchmark := [2]string{exam.Market, string(exam.BenchmarkID)}
		from := tierOn[benchmark]
		if from == "" && exam.Tier == engine.Rejected {
			from = lastTier
		}
		tierOn[benchmark] = exam.Tier
		lastTier = exam.Tier
		if from == "" || from == exam.Tier {
			continue
		}
		fell := slices.Index(tiersLowestFirst, exam.Tier) < slices.Index(tiersLowestFirst, from)
		changes = slices.DeleteFunc(changes, func(earlier tierChange) bool { return fell || !earlier.Fell })
		changes = append(changes, tierChange{Verification: exam, From: from, Fell: fell})
	}
	return changes
}

// examViews puts a leading rejection first. The other results follow in the order of the
// manifest's markets, and those on markets that the manifest has dropped come last.
func (r *Renderer) examViews(p *passport.Passport, state *standing.Standing, markets []string) ([]examView, error) {
	rejection := sitedata.LeadingRejection(state, markets[0])

	var views []examView
	for i, exam := range state.Exams {
		benchmark, err := r.benchmarkOf(exam)
		if err != nil {
			return nil, err
		}
		v := examView{
			Exam:          exam,
			Proofs:        p.Results[i].Proofs,
			Benchmark:     benchmark,
			RejectedSince: sitedata.RejectedSince(state, exam, rejection),
		}
		facts := v.Proofs.Facts()
		if facts != nil {
			v.Doubt = facts.Doubt(exam.Time())
		}
		views = append(views, v)
	}

	rank := func(v examView) int {
		switch {
		case v.Exam == rejection:
			return -1
		case slices.Contains(markets, v.Market):
			return slices.Index(markets, v.Market)
		default:
			return len(markets)
		}
	}
	slices.SortStableFunc(views, func(a, b examView) int { return rank(a) - rank(b) })
	return views, nil
}

// benchmarkOf returns nil for an exam that had no benchmark.
func (r *Renderer) benchmarkOf(exam *standing.Exam) (*engine.Benchmark, error) {
	if exam.BenchmarkID == "" {
		return nil, nil
	}
	data, err := r.ledger.Object(string(exam.BenchmarkHash))
	if err != nil {
		return nil, err
	}
	benchmark := new(engine.Benchmark)
	if err := canon.Extract(data, benchmark); err != nil {
		return nil, err
	}
	return benchmark, nil
}

// lastManifestChange returns the last receipt whose manifest differs from the one before, or nil.
func lastManifestChange(history []*ledger.Entry) *receipt.Receipt {
	var lastChange *receipt.Receipt
	previousHash := ""
	for _, entry := range history {
		declared := entry.Declared()
		if declared == nil {
			continue
		}
		if previousHash != "" && declared.ManifestHash != previousHash {
			lastChange = entry.Receipt
		}
		previousHash = declared.ManifestHash
	}
	return lastChange
}
