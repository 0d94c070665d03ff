package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// maxMentionsShown is how many places a short report names for one tool.
const maxMentionsShown = 20

// A page is a report for people, while it is being written.
type page struct {
	strings.Builder
	style report.Style
}

// line writes a line that must stay apart from the one before.
func (p *page) line(format string, args ...any) {
	if p.style.Markdown {
		format = "\n" + format + "\n"
	}
	fmt.Fprintf(p, format+"\n", args...)
}

func (p *page) item(format string, args ...any) {
	fmt.Fprintf(p, "-  "+format+"\n", args...)
}

func (p *page) server(name, summary string) {
	if p.style.Markdown {
		p.line("### %s: %s", p.style.Quote(name), summary)
	} else {
		p.line("server %s: %s", p.style.Quote(name), summary)
	}
}

func (p *page) configs(files []string) {
	var quoted []string
	for _, file := range files {
		quoted = append(quoted, p.style.Quote(file))
	}
	if len(quoted) > 0 {
		p.line("Read %s.", strings.Join(quoted, ", "))
	}
}

// settings writes lines of a policy for the reader to paste.
func (p *page) settings(lines []string) {
	indent := ""
	if p.style.Markdown {
		indent = "    " // Nothing in an indented block can end it.
	}
	for _, line := range lines {
		fmt.Fprintf(p, "%s%s\n", indent, line)
	}
}

// offers writes a line for each tool of a server that is locked for the first time, and counts the rest.
func (p *page) offers(observation *surface.Observation) {
	if observation.ShowsOnlySignIn() {
		published := observation.Protocols[0].Authorization
		p.item("issuers: %s", p.style.Quote(strings.Join(published.Issuers, " ")))
		p.item("scopes asked for: %s", p.style.Quote(strings.Join(published.AskedScopes(), " ")))
		p.item(`its tools are not known; after "passport login", locking again pins them too`)
		return
	}
	for _, tool := range toolsOf(observation) {
		added := report.Entry{Change: change.Change{Code: change.CodeCapabilityAdded, Kind: surface.Tool, Hints: hintsOf(tool)}}
		p.item("tool %s: %s", p.style.Quote(fmt.Sprintf("%.200s", tool.Key)), added.HintWords())
	}
	for _, part := range observation.Parts {
		for _, list := range part.Lists {
			if list.Kind != surface.Tool && list.Count > 0 {
				p.item("%s", text.Count(list.Count, known.Protocols.CapabilityNoun(list.Kind)))
			}
		}
	}
	if len(observation.Capabilities) == 0 {
		p.item("it offers nothing, so whatever it comes to offer will be a change")
	}
}

// newServer writes what is pinned of a server that was not locked before.
func (p *page) newServer(locked *Locked) {
	var words []string
	switch {
	case locked.Launch != nil:
		words = append(slices.Clone(locked.Launch.Command), locked.Launch.URL)
	case locked.Source != nil:
		words = slices.Concat(locked.Source.Command, []string{locked.Source.URL, locked.Source.Package}, locked.Source.Args)
	}
	p.item("launched as %s", p.style.Quote(text.ShellWords(slices.DeleteFunc(words, func(word string) bool { return word == "" })...)))
	if locked.Release != nil {
		p.item("pinned to release %s", p.style.Quote(releaseIn(locked.Release.PURL)))
	}
	if locked.Observation != nil {
		p.offers(locked.Observation)
	}
}

// Report says what a lock has accepted.
func (a *Acceptance) Report(l *Lockfile, style report.Style) string {
	p := &page{style: style}
	p.configs(a.Configs)
	for _, server := range a.Servers {
		p.server(server.Name, server.Summary())
		switch {
		case server.Comparison == nil:
		case server.Comparison.State == change.Baseline:
			p.newServer(l.Servers[server.Name])
		default:
			p.WriteString(style.Changes(server.Comparison.Changes, server.Comparison.Notes))
			if server.listsAnew {
				p.line("Now pinned:")
				p.offers(server.observation)
			}
		}
	}
	if len(a.Volatile) > 0 {
		p.line("Two listings in a row differed, so every check would fail. To leave that unreviewed, add this to %s:", PolicyName)
		for _, mark := range a.Volatile {
			p.settings(mark.lines())
		}
	}
	return p.String()
}

// Report lists each server's changes, grouped by what the policy made of them.
func (r *Result) Report(style report.Style) string {
	p := &page{style: style}
	p.configs(r.Configs)
	for _, server := range r.Servers {
		p.server(server.Name, server.Summary())
		p.corroboration(server.Registry)
		findings := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Server != server.Name })
		p.findings(findings)
		if server.Comparison != nil {
			p.WriteString(style.Changes(nil, server.Comparison.Notes))
		}
		p.mentions(findings)
	}
	if r.Log != nil {
		p.basis(*r.Log)
	}
	if waivers := r.waiversToPaste(); len(waivers) > 0 {
		p.line("To allow exactly what is refused above without locking it, add this to %s:", PolicyName)
		p.settings(waivers)
	}
	return p.String()
}

// Summary returns the result for a job summary, of which GitHub takes 1 MiB.
func (r *Result) Summary() string {
	const longest = 1000 << 10
	content := "## Interfaces: " + string(r.Verdict) + "\n" + r.Report(report.Style{Markdown: true})
	if len(content) <= longest {
		return content
	}
	lastBreak := strings.LastIndex(content[:longest], "\n")
	return content[:lastBreak] + "\n\nThe rest is in the job's log.\n"
}

func (p *page) findings(findings []Finding) {
	var headings []string
	groups := map[string][]change.Change{}
	for _, finding := range findings {
		heading := finding.heading(p.style)
		if groups[heading] == nil {
			headings = append(headings, heading)
		}
		groups[heading] = append(groups[heading], finding.Change)
	}
	for _, heading := range headings {
		p.line("%s:", heading)
		// However minor a change is, the reader must see it if it fails the check.
		style := p.style
		style.Minor = strings.HasPrefix(heading, refused)
		p.WriteString(style.Changes(groups[heading], nil))
	}
}

const refused = "Refused"

func (f Finding) heading(style report.Style) string {
	switch {
	case f.Volatile:
		return "Allowed, as it differs at every listing"
	case f.Outcome == Allowed:
		return "Allowed"
	case f.Outcome == Waived:
		return "Waived until " + f.WaiverExpires + ", because " + style.Quote(f.WaiverReason)
	case f.WaiverExpires != "":
		return refused + ", since its waiver expired on " + f.WaiverExpires
	}
	return refused
}

func (p *page) mentions(findings []Finding) {
	for _, f := range findings {
		if len(f.Mentions) == 0 {
			continue
		}
		p.line("This project mentions %s:", p.style.Quote(f.EntityID))
		for i, mention := range f.Mentions {
			if i == maxMentionsShown && !p.style.All {
				p.item("and %d more", len(f.Mentions)-i)
				break
			}
			p.item("%s", p.style.Quote(fmt.Sprintf("%s:%d: %s", mention.File, mention.Line, mention.Text)))
		}
	}
}
