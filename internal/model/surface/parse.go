package surface

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
)

// MaxInventorySize bounds an inventory as it is saved, with its indentation.
const MaxInventorySize = 64 << 20

// MaxSize bounds a file that holds an observation.
const MaxSize = 2 * MaxInventorySize

// MaxParts bounds the parts of an observation, those that were not fetched included.
const MaxParts = 5000

// ErrUnrecognized is the error for JSON in none of the shapes that [Vocabulary.Parse] reads.
var ErrUnrecognized = errors.New(`want an observation that "passport inspect -o" saved, or an object with a "tools" list`)

// Parse reads a saved observation, a service's passport.json, or a dump of a
// server's own replies: its initialize result with the merged lists beside it.
func (v Vocabulary) Parse(data []byte) (*Observation, error) {
	var members map[string]json.RawMessage
	if err := canon.ExtractLoosely(data, &members); err != nil {
		return nil, err
	}
	if err := checkPassportVersion(members["passport_version"]); err != nil {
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
	if members["bounded"] != nil {
		return nil, problem.Unknownf("$.bounded: the registry did not store this service's newest inventory").
			Hintf("inspect the service itself")
	}
	// After an outage, a passport still shows the last inventory that was seen. That inventory is
	// not part of the newest observation, so it is left out.
	if members["inventoryObservedAt"] != nil && !saved.HasInventory() {
		saved.Inventory = saved.MinimalInventory()
	}
	return v.Rederive(&saved.Observation)
}

// PassportVersion is the newest passport_version that this release reads.
const PassportVersion = 2

// checkPassportVersion refuses a passport of a later release, in which the same members may mean
// something else. The member is nil in any other kind of file.
func checkPassportVersion(member json.RawMessage) error {
	if member == nil {
		return nil
	}
	var version int
	if err := canon.Unmarshal(member, &version); err != nil {
		return errors.New("$.passport_version: want a whole number")
	}
	if version > PassportVersion {
		return problem.Unknownf("a later release wrote passport_version %d", version).Hintf("upgrade passport")
	}
	return nil
}

// parseDump makes an observation of a server's own replies.
func (v Vocabulary) parseDump(members map[string]json.RawMessage) (*Observation, error) {
	isPresent := func(list MCPList) bool { return members[list.Member] != nil }
	if !slices.ContainsFunc(MCPLists, isPresent) {
		return nil, ErrUnrecognized
	}

	section := &Section{Part: Part{Protocol: Protocol{Name: MCP, Access: Open}}}
	_ = canon.Extract(members["protocolVersion"], &section.Revision) // A bare list names no revision.
	section.Server = Server{
		Identity:     Declare(members["serverInfo"]),
		Capabilities: Declare(members["capabilities"]),
		Instructions: Declare(members["instructions"]),
	}
	for _, mcpList := range MCPLists {
		var items []json.RawMessage
		if isPresent(mcpList) {
			if err := canon.ExtractLoosely(members[mcpList.Member], &items); err != nil {
				return nil, fmt.Errorf("$.%s: want a list", mcpList.Member)
			}
		}
		section.AddListed(mcpList, dumpedList(members, section.Server, mcpList), items)
	}
	return v.New(Target{}, Observer{}, section), nil
}

// dumpedList says how much of one list a dump holds. A list that is there is whole, unless the dump
// has a cursor. A list that is not there is known to be empty only if the server's capabilities say so.
func dumpedList(members map[string]json.RawMessage, server Server, mcpList MCPList) List {
	if members[mcpList.Member] == nil {
		if members["capabilities"] == nil || server.Advertises(mcpList) {
			return List{Status: Unsupported}
		}
		return List{Status: NotAdvertised}
	}
	cursor := string(members["nextCursor"])
	if cursor != "" && cursor != "null" {
		return List{Status: Incomplete, Extent: Extent{TruncatedReason: "page_limit"}}
	}
	return List{Status: Complete}
}
