package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A Result is the outcome of a check.
type Result struct {
	// Verdict is "passed", "failed", or "unknown" if nothing failed but something
	// could not be observed.
	Verdict  string    `json:"verdict"`
	Servers  []*Server `json:"servers"`
	Findings []Finding `json:"findings"`
	Warnings []string  `json:"warnings"`

	lockfile *Lockfile
}

// Check observes the servers and judges what changed. It writes nothing.
func (l *Lockfile) Check(ctx context.Context, p *Policy, opts Options) (*Result, error) {
	servers, err := l.observe(ctx, opts)
	if err != nil {
		return nil, err
	}
	r, now := &Result{Verdict: "passed", Servers: servers, lockfile: l}, opts.Observe.Now()
	for _, s := range servers {
		if err := l.checkPublic(s.Name); err != nil {
			r.Warnings = append(r.Warnings, text.Visible(err.Error())+"; "+problem.HintOf(err))
		}
		if s.Comparison == nil {
			continue
		}
		partial := s.Unknown != ""
		s.missParts()
		if s.incomparable && s.Unknown == "" {
			// A policy that lets this finding through must not pass a server that was not compared.
			s.Unknown = "only one of this observation and the locked one is known to have had credentials, so they were not compared"
			s.Hint = "review what this writes, and commit it: " + text.ShellWords("passport", "lock", s.Name)
		}
		for _, c := range s.Comparison.Changes {
			// A part that was not read, or a list that was cut short, is not something to review.
			if !c.Unobserved() && (c.EntityKind != change.EntityInventory || !partial) {
				r.Findings = append(r.Findings, p.judge(s.Name, c, now))
			}
		}
	}
	if usual := l.usualConfig(); l.Config == "" && usual != "" {
		r.Warnings = append(r.Warnings, "the servers of "+usual+` are not checked; "passport lock" takes them in`)
	}
	for i, w := range p.Waivers {
		if w.lastDay < now.UTC().Format(time.DateOnly) {
			r.Warnings = append(r.Warnings, fmt.Sprintf("waiver %d expired on %s", i+1, w.lastDay))
		} else {
			r.warnUnmatched(fmt.Sprint("waiver ", i+1), Match{Server: w.Server}) // its entity may be gone
		}
	}
	for i, rule := range p.Rules {
		r.warnUnmatched(fmt.Sprint("rule ", i+1), rule.Match)
	}
	if err := r.Err(); problem.KindOf(err) == problem.Invalid {
		r.Verdict = Failed
	} else if err != nil {
		r.Verdict = "unknown"
	}
	return r, nil
}

// warnUnmatched points out a name that is probably misspelt.
func (r *Result) warnUnmatched(what string, m Match) {
	known := m.Entity == "" || slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.EntityID == m.Entity })
	for _, locked := range r.lockfile.Servers {
		known = known || slices.ContainsFunc(locked.Observation.Capabilities, func(c surface.Capability) bool { return c.Key == m.Entity })
	}
	if m.Server != "" && r.lockfile.Servers[m.Server] == nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s is for %s, which is not a locked server", what, text.Quote(m.Server)))
	} else if !known {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s is for %s, which no locked server has", what, text.Quote(m.Entity)))
	}
}

// Err returns the verdict as an exit status.
func (r *Result) Err() error {
	if failed := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Outcome != Failed }); len(failed) > 0 {
		err := problem.Invalidf("the policy refuses %s", text.Count(len(failed), "change"))
		if slices.ContainsFunc(r.Servers, func(s *Server) bool { return s.Unknown != "" && !s.incomparable }) {
			return err.Hintf(`"passport lock" accepts the changes of a server that it can observe; give another its credentials, or use --exclude NAME there`)
		}
		return err.Hintf(`once reviewed, "passport lock" accepts them`)
	}
	return unobserved(r.Servers)
}

// Terminal returns the result for a terminal.
func (r *Result) Terminal() string {
	return r.layOut(report.Plain, report.Terminal, "server %s: %s\n", "%s:\n")
}

// Markdown returns the result for a job summary, of which GitHub takes 1 MiB.
func (r *Result) Markdown() string {
	const most = 1000 << 10
	page := "## Interfaces: " + r.Verdict + "\n" + r.layOut(report.Code, report.Markdown, "\n### %s: %s\n", "\n%s:\n\n")
	if len(page) > most {
		return page[:strings.LastIndex(page[:most], "\n")] + "\n\nThe rest is in the job's log.\n"
	}
	return page
}

func (r *Result) layOut(quote func(string) string, list func([]change.Change, []change.Note) string, serverFormat, headingFormat string) string {
	var b strings.Builder
	for _, s := range r.Servers {
		fmt.Fprintf(&b, serverFormat, quote(s.Name), s.Summary())
		var headings []string
		groups := map[string][]change.Change{}
		for _, f := range r.Findings {
			if f.Server != s.Name {
				continue
			}
			heading := map[string]string{Failed: "Refused", Allowed: "Allowed", Waived: "Waived until " + f.WaiverExpires + ", because " + quote(f.WaiverReason)}[f.Outcome]
			if f.Outcome == Failed && f.WaiverExpires != "" {
				heading += ", since its waiver expired on " + f.WaiverExpires
			}
			if groups[heading] == nil {
				headings = append(headings, heading)
			}
			groups[heading] = append(groups[heading], f.Change)
		}
		for _, heading := range headings {
			fmt.Fprintf(&b, headingFormat, heading)
			b.WriteString(list(groups[heading], nil))
		}
		if s.Comparison != nil {
			b.WriteString(list(nil, s.Comparison.Notes))
		}
	}
	return b.String()
}

// Summary says in a few of our own words what became of a server.
func (s *Server) Summary() string {
	switch {
	case s.Unknown == "":
		return s.Comparison.String()
	case s.incomparable && s.Status != notTried:
		return "not compared"
	case s.Status == notTried:
		return "not tried"
	case s.observation != nil:
		return "not observed in full (" + string(s.Status) + ")"
	}
	return "not observed from here (" + string(s.Status) + ")"
}
