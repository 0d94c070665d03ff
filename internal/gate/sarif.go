package gate

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
)

type object = map[string]any

// sarifText escapes a SARIF message, in which brackets make a link and braces a placeholder.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(s string) object { return object{"text": sarifText.Replace(s)} }

// SARIF returns the result as SARIF 2.1.0, with each finding at its server's line
// of the lockfile.
func (r *Result) SARIF() ([]byte, error) {
	var notifications []object
	for _, server := range r.Servers {
		if server.Unknown != "" {
			message := sarifMessage(text.Visible(server.Name + ": " + server.Unknown))
			notifications = append(notifications, object{"level": "error", "message": message})
		}
	}
	var results []object
	lines := r.serverLines()
	for _, finding := range r.Findings {
		results = append(results, sarifResult(finding, r.lockfile.file, lines[finding.Server]))
	}
	driver := object{
		"name":           "passport",
		"version":        version.Number,
		"informationUri": "https://" + version.Module,
		"rules":          sarifRules(r.Findings),
	}
	run := object{
		"tool":        object{"driver": driver},
		"invocations": []object{{"executionSuccessful": notifications == nil, "toolExecutionNotifications": notifications}},
		"results":     results,
	}
	return canon.Format(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{run},
	})
}

// serverLines returns the line of each server in the lockfile, or 1 for one that it lacks.
func (r *Result) serverLines() map[string]int {
	file, _ := os.ReadFile(r.lockfile.file) // Without the file, every finding is on line 1.
	lines := map[string]int{}
	for _, server := range r.Servers {
		member := fmt.Appendf(nil, "\n    %s: {", canon.Encode(server.Name))
		lineBreak := bytes.Index(file, member)
		lines[server.Name] = 1 + bytes.Count(file[:lineBreak+1], []byte("\n"))
	}
	return lines
}

// sarifRules returns a rule for each code that the findings have.
func sarifRules(findings []Finding) []object {
	var rules []object
	seen := map[change.Code]bool{}
	for _, finding := range findings {
		if seen[finding.Code] {
			continue
		}
		seen[finding.Code] = true
		words := strings.ToLower(strings.ReplaceAll(string(finding.Code), "_", " "))
		rules = append(rules, object{"id": finding.Code, "shortDescription": sarifMessage(words)})
	}
	return rules
}

func sarifResult(f Finding, lockfile string, line int) object {
	oneLine := strings.Join(strings.Fields(report.Style{All: true}.Changes([]change.Change{f.Change}, nil)), " ")
	identity := []any{f.Server, f.Code, f.Kind, f.EntityID, f.Path, f.Reason, string(f.Before), string(f.After)}
	location := object{
		"artifactLocation": object{"uri": (&url.URL{Path: filepath.ToSlash(lockfile)}).String()},
		"region":           object{"startLine": line},
	}
	result := object{
		"ruleId":              f.Code,
		"level":               "error",
		"message":             sarifMessage(text.Visible(f.Server) + ": " + oneLine),
		"partialFingerprints": object{"change/v1": canon.Hash(canon.Encode(identity))},
		"properties": object{
			"server":         f.Server,
			"classification": f.Class,
			"reasonCode":     f.Reason,
			"entityId":       f.EntityID,
		},
		"locations": []object{{"physicalLocation": location}},
	}
	if f.Outcome != Failed {
		result["level"] = "note"
	}
	if f.Outcome == Waived {
		justification := text.Visible(f.WaiverReason) + " (until " + f.WaiverExpires + ")"
		result["suppressions"] = []object{{"kind": "external", "justification": justification}}
	}
	return result
}
