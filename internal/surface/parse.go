package surface

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/text"
)

// MaxInventorySize bounds an inventory as it is saved, with its indentation.
const MaxInventorySize = 32 << 20

// MaxSize bounds a file that holds an observation.
const MaxSize = 2 * MaxInventorySize

// Failures are the statuses under which there is no inventory.
var Failures = []string{"auth_required", "forbidden", "payment_required", "not_mcp", "unsupported_version", "protocol_error", "blocked", "unreachable", Truncated}

// Parse reads a saved observation, a service's passport.json, or a dump of a
// server's own replies: its initialize result with the merged lists beside it.
func Parse(data []byte) (*Observation, error) {
	var members map[string]json.RawMessage
	if err := canon.Split(data, &members); err != nil {
		return nil, err
	}
	if members["schemaVersion"] == nil {
		return parseDump(members)
	}
	var saved Observation
	if err := canon.Extract(data, &saved); err != nil {
		return nil, err
	}
	return saved.Rederived()
}

// Rederived checks an observation from elsewhere, and derives anew all that
// follows from what the server sent.
func (o *Observation) Rederived() (*Observation, error) {
	if o.SchemaVersion != SchemaVersion {
		return nil, fmt.Errorf("$.schemaVersion: this release reads %s, not %s", SchemaVersion, text.Quote(o.SchemaVersion))
	}
	if len(o.Protocols) != 1 || o.MCP().Protocol != "mcp" {
		return nil, errors.New(`$.protocols: want one, which is "mcp"`)
	}
	p := o.MCP()
	if !p.Answered() && (!slices.Contains(Failures, p.Status) || p.Access != "" && p.Access != p.Status) {
		return nil, errors.New("$.protocols[0]: its status and access do not go together")
	}
	s := o.Server
	for _, f := range []*Fact{&s.Identity, &s.Capabilities, &s.Instructions} {
		if _, isText := f.Decoded().(string); !isText || f.Reason != onlyBytes {
			*f = Declare(f.Value)
		}
	}
	inv := Inventory{Server: s}
	for _, k := range Kinds {
		l := o.List(k.Name)
		if p.Answered() && !slices.Contains([]string{Complete, NotAdvertised, Unsupported, Incomplete}, l.Status) {
			return nil, fmt.Errorf("$.inventories: there is no status for %s", k.Name)
		}
		var items []json.RawMessage
		for _, c := range o.Of(k.Name) {
			if c.Definition == nil {
				raw, err := strconv.Unquote(c.DefinitionText)
				if c.Definition = []byte(raw); err != nil {
					return nil, fmt.Errorf("$.capabilities: %s has no definition", text.Quote(c.Key))
				}
			}
			items = append(items, c.Definition)
		}
		inv.Add(k, l, items)
	}
	checked := New(o.Subject, p, inv)
	checked.InspectedAt = o.InspectedAt
	return checked, nil
}

// parseDump takes each list that is there as whole, unless a cursor says otherwise.
func parseDump(members map[string]json.RawMessage) (*Observation, error) {
	p := Protocol{Access: Open}
	if !slices.ContainsFunc(Kinds, func(k Kind) bool { return members[k.Member] != nil }) {
		return nil, errors.New(`want an observation that "passport inspect -o" saved, or an object with a "tools" list`)
	}
	_ = canon.Extract(members["protocolVersion"], &p.Revision) // a bare list has none
	inv := Inventory{Server: Server{Declare(members["serverInfo"]), Declare(members["capabilities"]), Declare(members["instructions"])}}
	for _, k := range Kinds {
		var items []json.RawMessage
		l := List{Status: Complete}
		switch cursor := string(members["nextCursor"]); {
		case members[k.Member] == nil && (members["capabilities"] == nil || inv.Advertises(k)):
			l.Status = Unsupported
		case members[k.Member] == nil:
			l.Status = NotAdvertised
		case canon.Split(members[k.Member], &items) != nil:
			return nil, fmt.Errorf("$.%s: want a list", k.Member)
		case cursor != "" && cursor != "null":
			l.Status, l.TruncatedReason = Incomplete, "page_limit"
		}
		inv.Add(k, l, items)
	}
	return New(Target{}, p, inv), nil
}

// Advertises reports whether the server's capabilities include a kind.
func (inv *Inventory) Advertises(k Kind) bool {
	capabilities, _ := inv.Server.Capabilities.Decoded().(map[string]any)
	return capabilities[k.AdvertisedAs] != nil && capabilities[k.AdvertisedAs] != false
}
