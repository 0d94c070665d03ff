package gate

// This file writes settings of a policy for people to paste.

import (
	"fmt"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
)

// waiverDays is how long a waiver that a check offers lasts.
const waiverDays = 30

// tomlString quotes a text so that it is safe in a terminal and a job's log too.
func tomlString(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r == '"' || r == '\\' || r == '#' || text.Invisible(r) || r < ' ' {
			fmt.Fprintf(&b, `\U%08X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

func (v Volatile) lines() []string {
	lines := []string{"[[volatile]]", "server = " + tomlString(v.Server)}
	if v.Resources {
		return append(lines, "resources = true")
	}
	if v.Entity != "" {
		lines = append(lines, "entity = "+tomlString(v.Entity))
	}
	return append(lines, "path = "+tomlString(v.Path))
}

// waiversToPaste returns a waiver for each server, which covers exactly its changes that were refused.
func (r *Result) waiversToPaste() []string {
	var lines []string
	for _, server := range r.Servers {
		var content []string
		for _, f := range r.Findings {
			isWaivable := f.Code != change.CodeLaunchChanged && f.Code != change.CodeEndpointNotLocked
			if f.Server == server.Name && f.Outcome == Failed && isWaivable {
				content = append(content, fmt.Sprintf("  %q, # %s: %s", f.Content, report.Plain(fmt.Sprintf("%.80s", f.EntityID)), f.Code))
			}
		}
		if len(content) == 0 {
			continue
		}
		lines = append(lines,
			"[[waiver]]",
			"server = "+tomlString(server.Name),
			`reason = "Reviewed."`,
			"expires = "+r.today.AddDate(0, 0, waiverDays).Format(time.DateOnly),
			"content = [")
		lines = append(lines, content...)
		lines = append(lines, "]")
	}
	return lines
}
