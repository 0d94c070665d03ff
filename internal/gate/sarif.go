package gate

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
)

// maxSARIFResults is how many results of a run GitHub shows.
const maxSARIFResults = 5000

// sarifText escapes a SARIF message, in which brackets make a link and braces a placeholder.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(s string) object { return object{"text": sarifText.Replace(s)} }

// SARIF returns the result as SARIF 2.1.0, with each finding at its line of the lockfile. A server
// that was not observed is a result too. The run still counts as successful, since GitHub discards
// every result of one that does not.
func (r *Result) SARIF() ([]byte, error) {
	var findings []Finding
	var notifications []object
	for _, server := range r.Servers {
		if server.Unknown == "" {
			continue
		}
		message := sarifMessage(text.Visible(server.Name + ": " + server.Unknown))
		notifications = append(notifications, object{"level": "error", "message": message})
		unobserved := configChange(server.Name, change.CodeEndpointObservationFailed, change.Indeterminate, server.Unknown)
		unobserved.Reason = change.ReasonCurrentObservationInconclusive
		findings = append(findings, Finding{Server: server.Name, Change: unobserved})
	}
	findings = append(findings, r.Findings...)
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(sarifLevel(a), sarifLevel(b)) })
	findings = findings[:min(len(findings), maxSARIFResults)]

	var results []object
	lines := indexLines(r.lockfile.data)
	occurrences := map[string]int{}
	for _, finding := range findings {
		identity := canon.Hash(canon.Encode([]any{finding.Server, contentOf(finding.Change)}))
		occurrences[identity]++
		fingerprint := fmt.Sprintf("%.32s:%d", identity, occurrences[identity])
		results = append(results, sarifResult(finding, r.lockfile.file, lineOf(finding, lines), fingerprint))
	}
	driver := object{
		"name":           "passport",
		"version":        version.Number,
		"informationUri": "https://" + version.Module,
		"rules":          sarifRules(findings),
	}
	run := object{
		"tool":        object{"driver": driver},
		"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
		"results":     results,
	}
	return canon.Format(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{run},
	})
}

// sarifLevels are in the order in which results are listed.
var sarifLevels = []string{"error", "warning", "note"}

// sarifLevel returns an index of sarifLevels. A server that was not observed has no outcome.
func sarifLevel(f Finding) int {
	switch f.Outcome {
	case Failed:
		return 0
	case "":
		return 1
	}
	return 2
}

// lineOf returns the line of the innermost row that holds a change, or else that of its server, or else 1.
func lineOf(f Finding, lines map[lineKey][]rowLine) int {
	rows := lines[lineKey{server: f.Server, kind: string(f.Kind), name: f.EntityID}]
	for _, row := range slices.Backward(rows) {
		rest, isWithin := strings.CutPrefix(cmp.Or(f.Path, "$"), row.path)
		if isWithin && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return row.number
		}
	}
	if server := lines[lineKey{server: f.Server}]; server != nil {
		return server[0].number
	}
	return 1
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

func sarifResult(f Finding, lockfile string, line int, fingerprint string) object {
	oneLine := strings.Join(strings.Fields(report.Style{Minor: true}.Changes([]change.Change{f.Change}, nil)), " ")
	location := object{
		"artifactLocation": object{"uri": (&url.URL{Path: relativePath(lockfile)}).String()},
		"region":           object{"startLine": line},
	}
	result := object{
		"ruleId":  f.Code,
		"level":   sarifLevels[sarifLevel(f)],
		"message": sarifMessage(text.Visible(f.Server) + ": " + oneLine),
		// GitHub tells alerts apart by this key alone, and would otherwise derive it from the line.
		"partialFingerprints": object{"change/v1": fingerprint, "primaryLocationLineHash": fingerprint},
		"properties": object{
			"server":         f.Server,
			"classification": f.Class,
			"reasonCode":     f.Reason,
			"entityId":       f.EntityID,
		},
		"locations": []object{{"physicalLocation": location}},
	}
	if f.Outcome == Waived {
		justification := text.Visible(f.WaiverReason) + " (until " + f.WaiverExpires + ")"
		result["suppressions"] = []object{{"kind": "external", "justification": justification}}
	}
	return result
}

// relativePath returns a file's path from the working folder, since an upload must name no local one.
func relativePath(file string) string {
	here, err := os.Getwd()
	if err != nil || !filepath.IsAbs(file) {
		return filepath.ToSlash(file)
	}
	relative, err := filepath.Rel(here, file)
	if err != nil || !filepath.IsLocal(relative) {
		return filepath.Base(file)
	}
	return filepath.ToSlash(relative)
}
