package pages

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

// A tone says how much a state should stand out, and is a class of the style sheet. No tone
// expresses approval.
type tone string

const (
	plainTone tone = ""
	quietTone tone = "quiet"
	warnTone  tone = "warn"
	stopTone  tone = "stop"
)

func classTone(class change.Class) tone {
	switch class {
	case change.Breaking:
		return stopTone
	case change.Indeterminate:
		return warnTone
	default:
		return plainTone
	}
}

const partlyRead = "partly read"

var wordsByStatus = map[surface.Status]string{
	surface.Valid:              "fully read",
	surface.Truncated:          partlyRead,
	surface.Seen:               "forms with tools seen",
	surface.NotDetected:        "no interface found",
	surface.Invalid:            "not valid",
	surface.NotFound:           "not found",
	surface.TooLarge:           "too large to read",
	surface.UnsupportedVersion: "uses an unsupported version",
	surface.NotFetched:         "declared, but not fetched",
	surface.NotProbed:          "declared, but not contacted",
	surface.AuthRequired:       "asks for authentication",
	surface.Forbidden:          "refused the registry's request",
	surface.PaymentRequired:    "asks for payment",
	surface.NotMCP:             "did not answer as an MCP server",
	surface.DidNotStart:        "did not start",
	surface.Unreachable:        "could not be reached",
}

// statusWords says how reading a service, or one part of it, went.
func statusWords(status surface.Status) string {
	if words, ok := wordsByStatus[status]; ok {
		return words
	}
	return "could not be read"
}

// observationWords says how an observation went.
func observationWords(o *receipt.Observation) string {
	// The fingerprint is incomplete if the service declares something that was not read.
	if o.Status == surface.Valid && !o.Fingerprint.Complete {
		return partlyRead
	}
	return statusWords(o.Status)
}

// describe is like [receipt.Receipt.Summary], but describes an observation in the pages' words.
func describe(r *receipt.Receipt) string {
	if r.Observed() == nil {
		return r.Summary()
	}
	return r.Observed().ReleaseLead() + describeObservation(r.Observed())
}

func describeObservation(o *receipt.Observation) string {
	switch {
	case o.MovedFrom != nil:
		return "moved to another address: " + observationWords(o) + "; not compared with the last"
	case o.Bounded != nil:
		return observationWords(o) + ", but not stored; " + o.Comparison.String()
	case !o.Conclusive:
		return observationWords(o)
	case o.Comparison.State != change.Baseline:
		return observationWords(o) + "; " + o.Comparison.String()
	case o.Previous != "":
		return observationWords(o) + "; nothing earlier to compare with"
	default:
		return observationWords(o) + "; first observation"
	}
}

// address returns a service's URL, its command, or its package as people write that.
func address(target surface.Target) string {
	if name, err := release.Parse(target.InputURL); err == nil {
		return text.ShellWords(append([]string{name.String()}, target.Args...)...)
	}
	return target.InputURL + text.ShellWords(target.Command...)
}

// capitalize is for this program's own words, which begin with an ASCII letter.
func capitalize(s string) string {
	if s == "" {
		return ""
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// cut returns the first characters of a text, and an ellipsis if there are more.
func cut(s string, maxCharacters int) string {
	if utf8.RuneCountInString(s) <= maxCharacters {
		return s
	}
	return truncate(s, maxCharacters) + "…"
}

func joinNonEmpty(separator string, parts ...string) string {
	isEmpty := func(part string) bool { return part == "" }
	return strings.Join(slices.DeleteFunc(parts, isEmpty), separator)
}

// truncate returns the first characters of a text.
func truncate(s string, maxCharacters int) string {
	return fmt.Sprintf("%.*s", maxCharacters, s)
}
