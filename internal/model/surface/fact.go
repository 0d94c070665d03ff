package surface

import (
	"encoding/json"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
)

// Evidence says how a fact is known.
type Evidence string

// The kinds of evidence.
const (
	Observed    Evidence = "observed"
	Declared    Evidence = "declared" // It was observed that the service says so.
	Derived     Evidence = "derived"
	NotObserved Evidence = "not_observed"
)

// A Fact is a value, or the reason why there is none.
type Fact struct {
	Evidence Evidence        `json:"evidence"`
	Value    json.RawMessage `json:"value,omitzero"`
	Reason   string          `json:"reason,omitempty"`
}

// Unseen returns a fact that was not observed.
func Unseen(reason string) Fact {
	return Fact{Evidence: NotObserved, Reason: reason}
}

// reasonOnlyBytes marks a fact whose value is a string of escaped bytes, and not the JSON itself.
const reasonOnlyBytes = "it has no canonical form, so these are its bytes, escaped"

// Declare makes a fact of JSON that a server sent.
func Declare(raw json.RawMessage) Fact {
	if raw == nil || string(raw) == "null" {
		return Unseen("the server sent none")
	}
	if !hasCanonicalForm(raw) {
		return Fact{Evidence: Declared, Value: canon.Encode(escapeBytes(raw)), Reason: reasonOnlyBytes}
	}
	return Fact{Evidence: Declared, Value: raw}
}

// Decoded returns a fact's value as [canon.Decode] does, or nil.
func (f Fact) Decoded() any {
	value, _ := canon.Decode(f.Value)
	return value
}

// holdsOnlyBytes reports whether [Declare] had to escape the fact's value.
func (f Fact) holdsOnlyBytes() bool {
	_, isString := f.Decoded().(string)
	return isString && f.Reason == reasonOnlyBytes
}

// hasCanonicalForm reports whether JSON has good Unicode, no repeated name and at most [MaxDepth] levels.
func hasCanonicalForm(raw json.RawMessage) bool {
	return canon.CheckDepth(raw, MaxDepth) == nil
}

// escapeBytes returns any bytes as ASCII, from which [strconv.Unquote] gives them back.
func escapeBytes(raw []byte) string {
	return strconv.QuoteToASCII(string(raw))
}
