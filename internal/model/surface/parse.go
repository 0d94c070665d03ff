package surface

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// MaxInventorySize bounds an inventory as it is saved, with its indentation.
const MaxInventorySize = 64 << 20

// MaxSize bounds a file that holds an observation.
const MaxSize = 2 * MaxInventorySize

// MaxParts bounds the parts of an observation, those that were not fetched included.
const MaxParts = 5000

// ErrUnrecognized marks JSON that is nothing that [Vocabulary.Parse] reads.
var ErrUnrecognized = errors.New(`want an observation that "passport inspect -o" saved, or an object with a "tools" list`)

// Parse reads a saved observation, a service's passport.json, or a dump of a
// server's own replies: its initialize result with the merged lists beside it.
func (v Vocabulary) Parse(data []byte) (*Observation, error) {
	var members map[string]json.RawMessage
	if err := canon.ExtractLoosely(data, &members); err != nil {
		return nil, err
	}
	if members["schemaVersion"] == nil {
		return v.parseDump(members)
	}
	var saved struct {
		Observation
		InventoryObservedAt string `json:"inventoryObservedAt"`
	}
	if err := canon.Extract(data, &saved); err != nil {
		return nil, err
	}
	// After an outage, a passport's inventory is older than its outline.
	if members["inventoryObservedAt"] != nil && !saved.HasInventory() {
		saved.Inventory = saved.MinimalInventory()
	}
	return v.Rederive(&saved.Observation)
}

// MinimalInventory returns the inventory that an outline stands for when it has none.
func (o Outline) MinimalInventory() Inventory {
	p := Protocol{Name: WebMCP, Status: o.Status, Reason: o.Reason} // an origin's root page
	if len(o.Protocols) == 1 {
		p = o.Protocols[0]
	}
	return Inventory{Parts: []Part{{ID: string(p.Name), Protocol: p}}}
}

// Rederive checks an observation from elsewhere, and derives anew its digests,
// its outline and all that follows from what an MCP server sent.
func (v Vocabulary) Rederive(o *Observation) (*Observation, error) {
	if o.SchemaVersion != SchemaVersion {
		return nil, fmt.Errorf("$.schemaVersion: this release reads %s, not %s", SchemaVersion, text.Quote(o.SchemaVersion))
	}
	if len(o.Parts) == 0 || len(o.Parts) > MaxParts {
		return nil, fmt.Errorf("$.parts: want from 1 to %d", MaxParts)
	}
	sections, ids, listed := o.Sections(), map[string]bool{}, 0
	for i, s := range sections {
		if listed += len(s.Capabilities); s.ID != PartID(s.Name, s.Location) || ids[s.ID] {
			return nil, fmt.Errorf("$.parts[%d].id: want its protocol and location, once", i)
		}
		ids[s.ID] = true
		if !v.Knows(s.Name) {
			return nil, fmt.Errorf("$.parts[%d]: this release does not know the protocol %s", i, text.Quote(string(s.Name)))
		}
		if err := s.rederive(); err != nil {
			return nil, fmt.Errorf("$.parts[%d]: %w", i, err)
		}
	}
	if listed != len(o.Capabilities) {
		return nil, errors.New("$.capabilities: one is of a part that is not there")
	}
	checked := v.New(o.Subject, o.Observer, sections...)
	checked.InspectedAt, checked.Consistency = o.InspectedAt, Tally(o.Consistency.Findings)
	return checked, nil
}

func (s *Section) rederive() (err error) {
	unread := slices.Concat(Failures, []Status{Invalid, NotFound, NotFetched, NotProbed})
	switch {
	case !s.Answered() && (!slices.Contains(unread, s.Status) || s.Access != "" && (s.Access != s.Status || s.Name != MCP || !slices.Contains(walls, s.Status))):
		return errors.New("its status and access do not go together")
	case !s.Answered():
		return nil
	case slices.ContainsFunc(s.Lists, func(l List) bool {
		return !slices.Contains([]ListStatus{Complete, NotAdvertised, Unsupported, Incomplete}, l.Status)
	}):
		return errors.New("a list has no known status")
	}
	claimed := *s
	if s.Lists, s.Capabilities = nil, nil; s.Name == MCP {
		return s.rederiveServer(&claimed)
	}
	exact := func(raw *json.RawMessage) {
		if *raw != nil && err == nil {
			if err = canon.CheckDepth(*raw, MaxDepth); err == nil {
				*raw, err = canon.Exact(*raw)
			}
		}
	}
	exact(&s.Document.Value)
	for _, l := range claimed.Lists {
		items := claimed.Of(l.Kind)
		for i := range items {
			exact(&items[i].Definition)
			items[i].Digest = canon.Hash(items[i].Definition)
		}
		s.Add(l, items)
	}
	return err
}

func (s *Section) rederiveServer(claimed *Section) error {
	for _, f := range []*Fact{&s.Server.Identity, &s.Server.Capabilities, &s.Server.Instructions} {
		if _, isText := f.Decoded().(string); !isText || f.Reason != onlyBytes {
			*f = Declare(f.Value)
		}
	}
	s.Document, s.Signature = Fact{}, nil
	for _, k := range MCPLists {
		l := claimed.List(k.Name)
		if l.Status == "" {
			return fmt.Errorf("there is no list for %s", k.Name)
		}
		var items []json.RawMessage
		for _, c := range claimed.Of(k.Name) {
			if c.Definition == nil {
				raw, err := strconv.Unquote(c.DefinitionText)
				if c.Definition = []byte(raw); err != nil {
					return fmt.Errorf("%s has no definition", text.Quote(c.Key))
				}
			}
			items = append(items, c.Definition)
		}
		s.AddListed(k, l, items)
	}
	return nil
}

// parseDump takes each list that is there as whole, unless a cursor says otherwise.
func (v Vocabulary) parseDump(members map[string]json.RawMessage) (*Observation, error) {
	s := &Section{Part: Part{Protocol: Protocol{Name: MCP, Access: Open}}}
	if !slices.ContainsFunc(MCPLists, func(k MCPList) bool { return members[k.Member] != nil }) {
		return nil, ErrUnrecognized
	}
	_ = canon.Extract(members["protocolVersion"], &s.Revision) // a bare list has none
	s.Server = Server{Declare(members["serverInfo"]), Declare(members["capabilities"]), Declare(members["instructions"])}
	for _, k := range MCPLists {
		var items []json.RawMessage
		l := List{Status: Complete}
		switch cursor := string(members["nextCursor"]); {
		case members[k.Member] == nil && (members["capabilities"] == nil || s.Server.Advertises(k)):
			l.Status = Unsupported
		case members[k.Member] == nil:
			l.Status = NotAdvertised
		case canon.ExtractLoosely(members[k.Member], &items) != nil:
			return nil, fmt.Errorf("$.%s: want a list", k.Member)
		case cursor != "" && cursor != "null":
			l.Status, l.TruncatedReason = Incomplete, "page_limit"
		}
		s.AddListed(k, l, items)
	}
	return v.New(Target{}, Observer{}, s), nil
}
