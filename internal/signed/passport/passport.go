package passport

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

// Version is the newest passport_version. A passport that has nothing of format 2 has version 1, so
// that readers of release 0.1.0 can check a registry until it is upgraded.
const Version = surface.PassportVersion

// MaxSize bounds a passport.json.
const MaxSize = surface.MaxSize

// Notice is part of an engine's passport and of a withdrawn subject's, and of every page.
const Notice = "A passport is evidence of what was observed at one time. " +
	"It does not show that an engine or a service is safe, that its answers are right, " +
	"or anything about investment quality or performance."

// Dir returns the path of a subject's folder in a site, with a slash at its end.
func Dir(slug string) string {
	return "e/" + slug + "/"
}

// File returns the path of a subject's passport.json.
func File(slug string) string {
	return Dir(slug) + "passport.json"
}

// A Passport is the content of passport.json.
type Passport struct {
	Version int       `json:"passport_version"`
	Kind    kind.Kind `json:"kind"`
	Issuer  string    `json:"issuer"`
	Subject Subject   `json:"subject"`
	// Notice is prose for people. In version 2 a verifier does not compare it.
	Notice string `json:"notice"`

	// A passport has one of these three. A withdrawn subject has an Engine without results.
	*Engine
	*Service
	Agent *Agent `json:"agent,omitzero"`

	// LogOrder is the ids of the receipts above, oldest first.
	LogOrder []string `json:"log_order"`
	// Checkpoint is the log's newest, as a signed note. It is null before the first seal.
	Checkpoint canon.Optional `json:"checkpoint"`
	// Head is absent unless the checkpoint ends in one.
	Head *Head `json:"head,omitzero"`
	// KeyEvents lead from a reader's pinned keys to the newest.
	KeyEvents []receipt.Envelope `json:"key_events"`
}
