package gate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A Verdict sums up a check.
type Verdict string

// The verdicts.
const (
	VerdictPassed Verdict = "passed"
	VerdictFailed Verdict = "failed"
	// VerdictUnknown means that nothing failed, but that something could not be observed.
	VerdictUnknown Verdict = "unknown"
)

// A Result is the outcome of a check.
type Result struct {
	Verdict Verdict `json:"verdict"`
	*survey
	Findings []Finding `json:"findings"`
	// Log is absent unless the servers were compared with a public log.
	Log *reader.Basis `json:"log,omitzero"`

	lockfile *Lockfile
	today    time.Time
}

// Check observes the servers and judges what changed. It writes nothing.
func (l *Lockfile) Check(ctx context.Context, policy *Policy, opts Options) (*Result, error) {
	s, err := l.survey(ctx, opts, false)
	if err != nil {
		return nil, err
	}
	result := &Result{survey: s, lockfile: l, today: opts.Observe.Now().UTC()}
	for _, server := range s.Servers {
		if err := l.checkPublic(server.Name); err != nil {
			result.warnf("%s; %s", text.Visible(err.Error()), problem.HintOf(err))
		}
		if server.Comparison != nil {
			result.judge(server, policy)
		}
		locked := l.Servers[server.Name]
		if server.Configs != nil && (locked == nil && l.Version == 1 || locked != nil && locked.Launch == nil) {
			result.warnf(`%s: its launch is not pinned in full until you run "passport lock"`, text.Visible(server.Name))
		}
	}
	if opts.Registry != nil {
		if err := result.corroborate(opts.Registry, policy); err != nil {
			return nil, fmt.Errorf("--registry: %w", err)
		}
	}
	result.warnOfPolicy(policy)
	result.findMentions(ctx, policy)

	verdict := result.Err()
	switch {
	case verdict == nil:
		result.Verdict = VerdictPassed
	case problem.KindOf(verdict) == problem.Invalid:
		result.Verdict = VerdictFailed
	default:
		result.Verdict = VerdictUnknown
	}
	return result, nil
}

// judge adds a finding for each change of one server.
func (r *Result) judge(server *Server, policy *Policy) {
	readInPart := server.Unknown != ""
	server.markUnreadParts()
	if server.incomparable && server.Unknown == "" {
		// A policy that lets this finding through must not pass a server that was not compared.
		server.Unknown = "only one of this observation and the locked one is known to have had credentials, " +
			"so they were not compared"
		if server.observation.SignedIn() && r.lockfile.Servers[server.Name].Observation.SignedIn() {
			server.Unknown = "it was granted other scopes than when it was locked, so the two were not compared"
		}
		server.Hint = "review what this writes, and commit it: " + server.lockCommand()
	}
	hints := toolHints(r.lockfile.Servers[server.Name], server.observation)
	for _, c := range slices.Concat(policy.forbiddenTools(server), server.Comparison.Changes) {
		// A part that was not read, or a list that was cut short, is not something to review.
		listCutShort := readInPart && c.EntityKind == change.EntityInventory
		if !c.Unobserved() && !listCutShort {
			r.Findings = append(r.Findings, policy.judge(Finding{Server: server.Name, Change: c, toolHints: hints[c.EntityID]}, r.day()))
		}
	}
}

func (r *Result) day() string {
	return r.today.Format(time.DateOnly)
}

// warnOfPolicy points out expired waivers, and names that are probably misspelt.
func (r *Result) warnOfPolicy(policy *Policy) {
	for i, waiver := range policy.Waivers {
		if waiver.lastDay < r.day() {
			r.warnf("waiver %d expired on %s", i+1, waiver.lastDay)
			continue
		}
		// A waiver's entity may be gone, so only its server is looked for.
		r.warnUnmatched(fmt.Sprint("waiver ", i+1), Match{Server: waiver.Server})
	}
	for i, rule := range policy.Rules {
		if !rule.Forbid {
			r.warnUnmatched(fmt.Sprint("rule ", i+1), rule.Match)
		}
	}
	for i, mark := range policy.Volatile {
		r.warnUnmatched(fmt.Sprint("volatile ", i+1), Match{Server: mark.Server, Entity: mark.Entity})
	}
}

func (r *Result) warnUnmatched(what string, match Match) {
	switch {
	case match.Server != "" && r.lockfile.Servers[match.Server] == nil:
		r.warnf("%s is for %s, which is not a locked server", what, text.Quote(match.Server))
	case match.Entity != "" && !r.knowsEntity(match.Entity):
		r.warnf("%s is for %s, which no locked server has", what, text.Quote(match.Entity))
	}
}

// knowsEntity reports whether a finding or a locked capability has a name.
func (r *Result) knowsEntity(name string) bool {
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.EntityID == name }) {
		return true
	}
	for _, locked := range r.lockfile.Servers {
		if locked.Observation != nil && slices.ContainsFunc(locked.Observation.Capabilities, func(c surface.Capability) bool { return c.Key == name }) {
			return true
		}
	}
	return false
}

// Err returns the verdict as an exit status.
func (r *Result) Err() error {
	refused := 0
	for _, finding := range r.Findings {
		if finding.Outcome == Failed {
			refused++
		}
	}
	if refused == 0 {
		return errUnobserved(r.Servers)
	}
	err := problem.Invalidf("the policy refuses %s", text.Count(refused, "change"))
	if slices.ContainsFunc(r.Servers, (*Server).mayNeedExcluding) {
		return err.Hintf(`"passport lock" accepts the changes of a server that it can observe; ` +
			`give another its credentials, or use --exclude NAME there`)
	}
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Outcome == Failed && f.Code == change.CodeToolForbidden }) {
		return err.Hintf("a forbidden tool needs a waiver; locking does not accept it")
	}
	if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Outcome == Failed && f.Code == change.CodeNotSeenByRegistry }) {
		return err.Hintf("locking does not accept what the registry never saw; check again after its next run, or add a waiver")
	}
	return err.Hintf(`once reviewed, "passport lock" accepts them`)
}
