package gate

import (
	"bytes"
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

type object = map[string]any

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF returns the result as SARIF 2.1.0, with each finding at its server's line
// of the lockfile.
func (r *Result) SARIF() ([]byte, error) {
	var codes []change.Code
	var rules, results, notifications []object
	locked, _ := os.ReadFile(r.lockfile.file) // it only gives the lines
	lines := map[string]int{}
	for _, s := range r.Servers {
		start := bytes.Index(locked, slices.Concat([]byte("\n    "), canon.Encode(s.Name), []byte(": {")))
		lines[s.Name] = 1 + bytes.Count(locked[:start+1], []byte("\n"))
		if s.Unknown != "" {
			notifications = append(notifications, object{"level": "error", "message": message(text.Visible(s.Name + ": " + s.Unknown))})
		}
	}
	for _, f := range r.Findings {
		if !slices.Contains(codes, f.Code) {
			codes, rules = append(codes, f.Code), append(rules, object{"id": f.Code, "shortDescription": message(strings.ToLower(strings.ReplaceAll(string(f.Code), "_", " ")))})
		}
		words := strings.Join(strings.Fields(report.Terminal([]change.Change{f.Change}, nil)), " ")
		result := object{
			"ruleId": f.Code, "level": "error", "message": message(text.Visible(f.Server) + ": " + words),
			"partialFingerprints": object{"change/v1": canon.Hash(canon.Encode([]any{f.Server, f.Code, f.Kind, f.EntityID, f.Path, f.Reason, string(f.Before), string(f.After)}))},
			"properties":          object{"server": f.Server, "classification": f.Class, "reasonCode": f.Reason, "entityId": f.EntityID},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: filepath.ToSlash(r.lockfile.file)}).String()},
				"region":           object{"startLine": lines[f.Server]},
			}}},
		}
		if f.Outcome != Failed {
			result["level"] = "note"
		}
		if f.Outcome == Waived {
			result["suppressions"] = []object{{"kind": "external", "justification": text.Visible(f.WaiverReason) + " (until " + f.WaiverExpires + ")"}}
		}
		results = append(results, result)
	}
	return canon.Format(object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": object{"name": "passport", "version": version.Number, "informationUri": "https://" + version.Module, "rules": rules}},
		"invocations": []object{{"executionSuccessful": notifications == nil, "toolExecutionNotifications": notifications}},
		"results":     results,
	}}})
}

func message(s string) object { return object{"text": sarifText.Replace(s)} }
