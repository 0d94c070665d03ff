package gate

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/change"
)

// A Waiver lets some changes pass, up to and including a day in UTC.
type Waiver struct {
	Match
	// Content has the digest of each change that was reviewed. Without any, the waiver covers no
	// change that brings text.
	Content []string `toml:"content"`
	Reason  string   `toml:"reason"`
	Expires any      `toml:"expires"`

	lastDay string
}

// digestLength is in hex digits. A server chooses both the text that is reviewed and the text that
// follows it, so the digest must resist collisions.
const digestLength = 40

var contentDigest = regexp.MustCompile(`^[0-9a-f]{40}$`)

// contentOf returns a digest of a change, with all that it brings.
func contentOf(c change.Change) string {
	reviewed := change.Change{
		Code: c.Code, Reason: c.Reason, EntityID: c.EntityID, Kind: c.Kind, Part: c.Part, Path: c.Path,
		After: c.After, Description: c.Description, NewText: c.NewText, Hints: c.Hints,
	}
	if c.After == nil {
		reviewed.Before = c.Before
	}
	return canon.Hash(canon.Encode(reviewed))[:digestLength]
}

// bringsText reports whether a change gives a model something to read that it did not have.
func bringsText(c change.Change) bool {
	if c.Unreviewed {
		return true
	}
	after, _ := canon.Decode(c.After) // A change that has no new side brings nothing.
	hasString := false
	schematree.EachString(after, func(string) { hasString = true })
	return hasString && c.WordDiff != nil
}

// covers reports whether the waiver is for a change, in one of the entities that the change is about.
func (w Waiver) covers(f Finding, entity string) bool {
	if !w.matches(f) || w.Entity != "" && w.Entity != entity && w.Entity != f.EntityID {
		return false
	}
	return slices.Contains(w.Content, f.Content) || len(w.Content) == 0 && !bringsText(f.Change)
}

func (w *Waiver) check() (key string, err error) {
	lastDay, isDate := content.Day(w.Expires)
	if !isDate {
		return "expires", errors.New("give its last day, such as 2027-01-31")
	}
	w.lastDay = lastDay
	if strings.TrimSpace(w.Reason) == "" {
		return "reason", errors.New("say why the change is accepted")
	}
	if slices.ContainsFunc(w.Content, func(digest string) bool { return !contentDigest.MatchString(digest) }) {
		return "content", errors.New("want the digests that a check prints")
	}
	if w.Server == "" && w.Code == "" && w.Entity == "" && len(w.Content) == 0 {
		return "code", errors.New("name a server, a code, an entity or some content")
	}
	return w.Match.check()
}
