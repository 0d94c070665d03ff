package gate

import (
	"fmt"
	"strings"

	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
)

// A layout is one way to write a result for people.
type layout struct {
	// quote keeps someone else's text from being read as markup or as a command.
	quote func(string) string
	list  func([]change.Change, []change.Note) string
	// These are formats: of a server's name and summary, and of a group's heading.
	server  string
	heading string
}

// Terminal returns the result for a terminal.
func (r *Result) Terminal() string {
	return r.layOut(layout{quote: report.Plain, list: report.Style{}.Changes, server: "server %s: %s\n", heading: "%s:\n"})
}

// Markdown returns the result for a job summary, of which GitHub takes 1 MiB.
func (r *Result) Markdown() string {
	const longest = 1000 << 10
	page := "## Interfaces: " + string(r.Verdict) + "\n"
	page += r.layOut(layout{quote: report.Code, list: report.Style{Markdown: true}.Changes, server: "\n### %s: %s\n", heading: "\n%s:\n\n"})
	if len(page) <= longest {
		return page
	}
	lastBreak := strings.LastIndex(page[:longest], "\n")
	return page[:lastBreak] + "\n\nThe rest is in the job's log.\n"
}

// layOut writes each server's changes, grouped by what the policy made of them.
func (r *Result) layOut(style layout) string {
	var out strings.Builder
	for _, server := range r.Servers {
		fmt.Fprintf(&out, style.server, style.quote(server.Name), server.Summary())

		var headings []string
		groups := map[string][]change.Change{}
		for _, finding := range r.Findings {
			if finding.Server != server.Name {
				continue
			}
			heading := finding.heading(style)
			if groups[heading] == nil {
				headings = append(headings, heading)
			}
			groups[heading] = append(groups[heading], finding.Change)
		}
		for _, heading := range headings {
			fmt.Fprintf(&out, style.heading, heading)
			out.WriteString(style.list(groups[heading], nil))
		}
		if server.Comparison != nil {
			out.WriteString(style.list(nil, server.Comparison.Notes))
		}
	}
	return out.String()
}

func (f Finding) heading(style layout) string {
	switch {
	case f.Outcome == Allowed:
		return "Allowed"
	case f.Outcome == Waived:
		return "Waived until " + f.WaiverExpires + ", because " + style.quote(f.WaiverReason)
	case f.WaiverExpires != "":
		return "Refused, since its waiver expired on " + f.WaiverExpires
	}
	return "Refused"
}
