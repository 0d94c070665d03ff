package verify

import (
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/standing"
)

// A Verdict sums up the checks.
type Verdict string

const (
	// Valid means that everything the passport claims was checked and holds. A
	// passport that claims no seal or no anchor can be valid.
	Valid Verdict = "valid"
	// Invalid means that a check failed.
	Invalid Verdict = "invalid"
	// Unknown means that nothing failed, but that the passport claims something
	// which the options gave no means to check.
	Unknown Verdict = "unknown"
)

// A Status is the outcome of one check.
type Status string

// A check that was not made, or made for only some receipts, is NotChecked.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	NotChecked Status = "not_checked"
)

// The names of the checks, in the order of [Result.Checks].
const (
	CheckFormat    = "format"    // the file is a passport
	CheckIssuer    = "issuer"    // every receipt names the expected issuer
	CheckSubject   = "subject"   // and the expected subject
	CheckSignature = "signature" // every receipt is as it was signed
	CheckKey       = "key"       // each key was entitled to sign then
	CheckInclusion = "inclusion" // each receipt is in the log that the checkpoint signs
	CheckAnchor    = "anchor"    // an outside log has seen it
	CheckDisplay   = "display"   // the rest of the file follows from the receipts
)

// A Check is one thing that was, or was not, established.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Detail is for people; its wording may change. It has no control characters.
	Detail string `json:"detail"`
}

// A Result is the outcome of verifying a passport.
type Result struct {
	Valid    bool     `json:"valid"` // whether Verdict is [Valid]
	Verdict  Verdict  `json:"verdict"`
	Checks   []Check  `json:"checks"`
	Warnings []string `json:"warnings"`
	// Claims is nil unless the passport is valid.
	Claims *Claims `json:"claims"`
}

// Claims is what the receipts in a passport add up to. Whoever serves a passport
// can serve an older one, or leave out a later receipt, such as a revocation.
type Claims struct {
	Subject string `json:"subject"`
	// Lifecycle is CURRENT, STALE, REVOKED or WITHDRAWN, OBSERVED for a service, or
	// REGISTERED for an agent.
	// A valid passport may well be one that says it is revoked.
	Lifecycle string `json:"lifecycle"`
	// LifecycleAt is the claimed time of the revocation, if the lifecycle is REVOKED,
	// and otherwise of the newest receipt that the lifecycle rests on.
	LifecycleAt time.Time `json:"lifecycle_at"`
	// Superseded is nil unless [Options.ReadPassport] or [Options.ReadBundle] showed a later standing.
	Superseded *Superseded `json:"superseded"`
	// AsOf is the claimed time of the newest receipt in the passport.
	AsOf time.Time `json:"as_of"`
	// TreeSize is the size of the log at the checkpoint, or 0 without one.
	TreeSize int64          `json:"tree_size"`
	Results  []EngineResult `json:"results"`
	Service  *Service       `json:"service"` // nil unless it is one
	Agent    *Agent         `json:"agent"`   // likewise
}

// An Agent is the registration of one.
type Agent struct {
	Owner   string   `json:"owner"` // the registry's word, or empty if it does not know
	Domains []string `json:"domains"`
	// KeyIDs are those of the keys that may sign.
	KeyIDs []string `json:"kids"`
}

// A Service is the newest observation of one.
type Service struct {
	// Status is "valid" if all was listed, or says why not, as "unreachable" does.
	Status string `json:"status"`
	// Fingerprint is of the last inventory that was seen, or else of the failure.
	Fingerprint string `json:"fingerprint"`
	// Comparison is "baseline", "unchanged" or "changed".
	Comparison string `json:"comparison"`
	// Highest is the highest class among those changes, such as "breaking".
	Highest string `json:"highest_classification"`
}

// An EngineResult is a tier that an engine earned on one market.
type EngineResult struct {
	Market      string    `json:"market"`
	BenchmarkID string    `json:"benchmark_id"` // empty if the market had none
	Version     string    `json:"version"`      // self-declared
	Tier        string    `json:"tier"`
	TrustLabels []string  `json:"trust_labels"`
	Lifecycle   string    `json:"lifecycle"`
	ObservedAt  time.Time `json:"observed_at"` // the issuer's claim
	// ExistedBy is proven by an anchor. It is nil without one.
	ExistedBy *time.Time `json:"existed_by"`
}

// Check returns the check with this name, or the zero Check.
func (r *Result) Check(name string) Check {
	if i := slices.IndexFunc(r.Checks, func(c Check) bool { return c.Name == name }); i >= 0 {
		return r.Checks[i]
	}
	return Check{}
}

// A tally gathers one check's outcomes over all the receipts. The worst wins.
type tally map[Status][]string

func (t tally) add(s Status, detail string) {
	if !slices.Contains(t[s], detail) {
		t[s] = append(t[s], detail)
	}
}

func (t tally) check(name string) Check {
	const most = 3
	for _, s := range []Status{Failed, NotChecked, Passed} {
		if details := t[s]; len(details) > 0 {
			return Check{name, s, text.Visible(strings.Join(details[:min(most, len(details))], "; "))}
		}
	}
	return Check{name, NotChecked, "an earlier check failed"}
}

func (v *verifier) result() *Result {
	r := &Result{Verdict: Valid}
	if v.undecided {
		r.Verdict = Unknown
	}
	for _, name := range checkNames {
		r.Checks = append(r.Checks, v.tallies[name].check(name))
	}
	if v.failed() {
		r.Verdict = Invalid
	}
	if r.Valid = r.Verdict == Valid; r.Valid {
		r.Claims, r.Warnings = v.claims(), v.warnings
		r.Claims.LifecycleAt = v.lifecycleAt(r.Claims.Lifecycle)
	}
	return r
}

func (v *verifier) claims() *Claims {
	c := &Claims{Subject: v.doc.Subject.Slug, Lifecycle: string(standing.Observed)}
	c.AsOf = v.items[v.doc.LogOrder[len(v.doc.LogOrder)-1]].Time()
	if v.checkpoint != nil {
		c.TreeSize = v.checkpoint.Size
	}
	if a := v.doc.Agent; a != nil {
		c.Lifecycle, c.Agent = string(a.Lifecycle), &Agent{Owner: a.Owner, Domains: a.Domains}
		for _, k := range a.Keys {
			c.Agent.KeyIDs = append(c.Agent.KeyIDs, k.ID)
		}
		return c
	}
	if s := v.doc.Service; s != nil {
		c.Service = &Service{string(s.Status), s.Fingerprints.Passport.Value, string(s.Comparison.State), string(s.Comparison.Highest)}
		return c
	}
	c.Lifecycle = string(v.doc.Lifecycle)
	for _, r := range v.doc.Results {
		c.Results = append(c.Results, v.engineResult(r))
	}
	return c
}

func (v *verifier) engineResult(r passport.Result) EngineResult {
	signed := v.items[string(r.ReceiptID)]
	result := EngineResult{
		Market: string(r.Market), BenchmarkID: string(r.BenchmarkID), Version: signed.Declared().Attribution.Version,
		Tier: string(r.Tier), TrustLabels: r.TrustLabels, Lifecycle: string(r.Lifecycle), ObservedAt: signed.Time(),
	}
	if facts := r.Facts(); facts != nil {
		result.ExistedBy = new(facts.ExistedBy())
	}
	return result
}
