package pages

import (
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/change"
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

var wordsByStatus = map[surface.Status]string{
	surface.Valid:           "listed in full",
	surface.Truncated:       "not listed in full",
	surface.AuthRequired:    "asks for authentication",
	surface.PaymentRequired: "asks for payment",
	surface.Forbidden:       "refused this observer",
	surface.NotDetected:     "none detected",
	surface.NotFound:        "not found",
	surface.Invalid:         "not valid",
	surface.NotFetched:      "not fetched",
	surface.NotProbed:       "declared, and not contacted",
}

// statusWords says how reading a service, or one part of it, went.
func statusWords(status surface.Status) string {
	if words, ok := wordsByStatus[status]; ok {
		return words
	}
	return "not observed from here"
}

// observationWords says how an observation went.
func observationWords(o *receipt.Observation) string {
	// The fingerprint is incomplete if the service declares something that was not read.
	if o.Status == surface.Valid && !o.Fingerprint.Complete {
		return "listed in part"
	}
	return statusWords(o.Status)
}

// describe is like [receipt.Receipt.Summary], but describes an observation in the pages' words.
func describe(r *receipt.Receipt) string {
	o := r.Observed()
	switch {
	case o == nil:
		return r.Summary()
	case !o.Conclusive:
		return observationWords(o)
	case o.Comparison.State != change.Baseline:
		return observationWords(o) + "; " + o.Comparison.String()
	case o.Previous != "":
		return observationWords(o) + "; no earlier listing to compare with"
	default:
		return observationWords(o) + "; first observation"
	}
}

// address returns a service's URL or its command. A target has only one of the two.
func address(target surface.Target) string {
	return target.InputURL + text.ShellWords(target.Command...)
}

// capitalize is for this program's own words, which begin with an ASCII letter.
func capitalize(s string) string {
	if s == "" {
		return ""
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// truncate returns the first characters of a text.
func truncate(s string, maxCharacters int) string {
	return fmt.Sprintf("%.*s", maxCharacters, s)
}
