package follow

import (
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// An Event says what a piece of news is about.
type Event string

// The events.
const (
	FirstSeen    Event = "first_seen"
	Changed      Event = "changed"
	NotObserved  Event = "not_observed"
	Moved        Event = "moved"
	Released     Event = "released"
	Republished  Event = "republished"
	Deprecated   Event = "deprecated"
	Pulled       Event = "pulled"
	Relisted     Event = "relisted"
	Examined     Event = "examined"
	Rejected     Event = "rejected"
	Redeclared   Event = "redeclared"
	Revoked      Event = "revoked"
	Withdrawn    Event = "withdrawn"
	KeyReplaced  Event = "key_replaced"
	KeyRevoked   Event = "key_revoked"
	AgentRevoked Event = "agent_key_revoked"
)

// events has the words for each event, and the lowest level that it has whatever its changes are. A
// new digest, say, breaks no caller, and yet whoever asks only for breaks wants to hear of it.
var events = map[Event]struct {
	words string
	level change.Class
}{
	FirstSeen:    {words: "first observed", level: change.Informational},
	Changed:      {words: "changed", level: change.Informational},
	NotObserved:  {words: "could not be read", level: change.Indeterminate},
	Moved:        {words: "moved to another target", level: change.Breaking},
	Released:     {words: "new release", level: change.Informational},
	Republished:  {words: "published again with another digest", level: change.Breaking},
	Deprecated:   {words: "deprecated", level: change.Indeterminate},
	Pulled:       {words: "pulled from its index", level: change.Breaking},
	Relisted:     {words: "listed again", level: change.Informational},
	Examined:     {words: "examined", level: change.Informational},
	Rejected:     {words: "rejected in an exam", level: change.Breaking},
	Redeclared:   {words: "declared anew", level: change.Informational},
	Revoked:      {words: "its results were revoked", level: change.Breaking},
	Withdrawn:    {words: "withdrawn from the registry", level: change.Breaking},
	KeyReplaced:  {words: "its key was replaced", level: change.Informational},
	KeyRevoked:   {words: "a key was revoked", level: change.Breaking},
	AgentRevoked: {words: "a key was revoked", level: change.Indeterminate},
}

var statusEvents = map[surface.ReleaseStatus]Event{
	surface.Listed:     Relisted,
	surface.Deprecated: Deprecated,
	surface.Pulled:     Pulled,
}

// News is one sealed receipt that a follower is told of. Release, Tools, Summary and Comparison have
// other people's text.
type News struct {
	// ID is the receipt's, and Index is its place in the log.
	ID     string `json:"id"`
	Index  int64  `json:"index"`
	Issuer string `json:"issuer"`
	// Subject is null for a key event.
	Subject canon.Optional `json:"subject"`
	Event   Event          `json:"event"`
	// Level is what a threshold is compared with: the highest class of its changes, or its event's level.
	Level change.Class `json:"level"`
	// ObservedAt is the issuer's claim.
	ObservedAt string         `json:"observed_at"`
	Release    canon.Optional `json:"release"`
	// Tools names the tools and other capabilities that changed, those of the highest class first.
	Tools []string `json:"tools"`
	// Summary is for people, and its wording may change.
	Summary string `json:"summary"`
	// Comparison is the one that the receipt signed, or null.
	Comparison *change.Comparison `json:"comparison"`
	// URL is that of a page about it, or null.
	URL canon.Optional `json:"url"`
	// MaybeRepeated is set if an earlier run was stopped while it told this.
	MaybeRepeated bool `json:"maybe_repeated"`
}

// addNews adds to a result what its leaves have to tell.
func (f *follower) addNews(result *Result, update *update) error {
	siteURL := f.siteURL(update.issuer)
	for _, entry := range update.entries {
		if entry.index < result.From {
			continue
		}
		news := newsOf(entry, siteURL)
		if news == nil || !news.Level.AtLeast(f.MinClass) {
			continue
		}
		news.MaybeRepeated = entry.index < f.state.Begun
		if err := news.addChanges(entry.Observed(), update.object); err != nil {
			return unreadable(fmt.Errorf("the changes of receipt %s: %w", receipt.Short(entry.ID), err))
		}
		result.News = append(result.News, news)
	}
	return nil
}

// siteURL returns where the registry's pages are, or "" if that address is not plain enough to show.
func (f *follower) siteURL(issuer string) string {
	address := issuer
	if userfile.IsURL(f.Address) {
		address = strings.TrimSuffix(f.Address, "index.html")
	} else if f.registry.IsClone() {
		config, err := content.ReadConfig(f.files.FS())
		if err == nil {
			address = config.BaseURL
		}
	}
	plain, _ := content.CleanURL(address)
	return plain
}

// newsOf returns nil if a receipt is no news.
func newsOf(entry entry, siteURL string) *News {
	event := eventOf(entry.Receipt)
	if event == "" {
		return nil
	}
	news := &News{
		ID:         entry.ID,
		Index:      entry.index,
		Issuer:     entry.Issuer,
		Subject:    canon.Optional(entry.Subject),
		Event:      event,
		Level:      events[event].level,
		ObservedAt: entry.ObservedAt,
		Tools:      []string{},
		Summary:    entry.Summary(),
	}
	if siteURL != "" {
		news.URL = canon.Optional(siteURL + "/" + pageOf(entry.Receipt))
	}
	switch body := entry.Body.(type) {
	case *receipt.ReleaseStatus:
		news.Release = canon.Optional(body.ReleaseVersion)
	case *receipt.Observation:
		news.Release = canon.Optional(body.ReleaseVersion())
		if body.Comparison.Highest.AtLeast(news.Level) {
			news.Level = body.Comparison.Highest
		}
	}
	return news
}

// eventOf returns "" for rounds, heads, outcomes and whatever else is no news.
func eventOf(r *receipt.Receipt) Event {
	switch body := r.Body.(type) {
	case *receipt.Observation:
		return eventOfObservation(body)
	case *receipt.ReleaseStatus:
		return statusEvents[body.Status]
	case *receipt.Verification:
		if body.Tier == engine.Rejected {
			return Rejected
		}
		return Examined
	case *receipt.ManifestChange, *receipt.Registration:
		return Redeclared
	case *receipt.AgentKeyRevocation:
		return AgentRevoked
	case *receipt.Revocation:
		return Revoked
	case *receipt.Tombstone:
		return Withdrawn
	case *receipt.Succession:
		return KeyReplaced
	case *receipt.KeyRevocation:
		return KeyRevoked
	}
	return ""
}

func eventOfObservation(o *receipt.Observation) Event {
	switch {
	case o.Release != nil && o.Release.Event == receipt.EventRepublished:
		return Republished
	case o.MovedFrom != nil:
		return Moved
	case o.Previous == "":
		return FirstSeen
	case !o.IsNews():
		return ""
	case !o.Conclusive:
		return NotObserved
	case o.Release != nil && o.Release.Event == receipt.EventRelease:
		return Released // Its code is new, even if it lists the same.
	case o.Comparison.State == change.Changed:
		return Changed
	case o.Comparison.State != change.Unchanged:
		return FirstSeen // The earlier observations read nothing to compare with.
	}
	return ""
}

// pageOf returns the path in a site of the page that shows a receipt.
func pageOf(r *receipt.Receipt) string {
	switch {
	case r.Subject == "":
		return "log/keys.html"
	case r.Observed() != nil && r.Observed().ChangesHash != "":
		return passport.Dir(r.Subject) + passport.ChangePath(r) + ".html"
	}
	return passport.Dir(r.Subject)
}

// addChanges reads the comparison of an observation, which may be nil or have none.
func (n *News) addChanges(observation *receipt.Observation, object func(hash string) ([]byte, error)) error {
	if observation == nil || observation.ChangesHash == "" {
		return nil
	}
	data, err := object(string(observation.ChangesHash))
	if err != nil {
		return err
	}
	n.Comparison = new(change.Comparison)
	if err := canon.Extract(data, n.Comparison); err != nil {
		return err
	}
	isNamed := map[string]bool{}
	for _, c := range n.Comparison.Changes {
		if c.EntityKind == change.EntityCapability && !isNamed[c.EntityID] {
			isNamed[c.EntityID] = true
			n.Tools = append(n.Tools, c.EntityID)
		}
	}
	return nil
}
