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

// Rederive checks an observation that was made elsewhere. It returns one in which the digests, the
// outline and all that follows from an MCP server's replies are derived again, and not taken on trust.
func (v Vocabulary) Rederive(claimed *Observation) (*Observation, error) {
	if claimed.SchemaVersion != SchemaVersion {
		return nil, fmt.Errorf("$.schemaVersion: this release reads %s, not %s",
			SchemaVersion, text.Quote(claimed.SchemaVersion))
	}
	if len(claimed.Parts) == 0 || len(claimed.Parts) > MaxParts {
		return nil, fmt.Errorf("$.parts: want from 1 to %d", MaxParts)
	}

	if err := claimed.Observer.CheckScopes(); err != nil {
		return nil, fmt.Errorf("$.observer.scopes: %w", err)
	}

	sections := claimed.Sections()
	seenIDs := map[string]bool{}
	capabilitiesInParts := 0
	for i, section := range sections {
		capabilitiesInParts += len(section.Capabilities)
		if section.ID != PartID(section.Name, section.Location) || seenIDs[section.ID] {
			return nil, fmt.Errorf("$.parts[%d].id: want its protocol and location, once", i)
		}
		seenIDs[section.ID] = true
		if !v.Knows(section.Name) {
			return nil, fmt.Errorf("$.parts[%d]: this release does not know the protocol %s",
				i, text.Quote(string(section.Name)))
		}
		if err := section.checkAuthorization(claimed.Observer); err != nil {
			return nil, fmt.Errorf("$.parts[%d].authorization: %w", i, err)
		}
		if err := section.rederive(); err != nil {
			return nil, fmt.Errorf("$.parts[%d]: %w", i, err)
		}
	}
	if capabilitiesInParts != len(claimed.Capabilities) {
		return nil, errors.New("$.capabilities: one is of a part that is not there")
	}

	checked := v.New(claimed.Subject, claimed.Observer, sections...)
	checked.InspectedAt = claimed.InspectedAt
	checked.Package = claimed.Package
	checked.Consistency = Tally(claimed.Consistency.Findings)
	return checked, nil
}

// rederive checks a section, and builds its lists and capabilities again from their definitions.
func (s *Section) rederive() error {
	if !s.Answered() {
		if !s.isPossibleWithoutAnswer() {
			return errors.New("its status and access do not go together")
		}
		return nil
	}
	for _, list := range s.Lists {
		if !list.Status.known() {
			return errors.New("a list has no known status")
		}
	}

	claimed := *s
	s.Lists = nil
	s.Capabilities = nil
	if s.Name == MCP {
		return s.rederiveServer(&claimed)
	}
	return s.rederiveDocument(&claimed)
}

// isPossibleWithoutAnswer reports whether an attempt that read nothing could have ended with this
// status and access. Only an MCP endpoint records a refusal as its access.
func (p Protocol) isPossibleWithoutAnswer() bool {
	if p.Access != "" {
		return p.Name == MCP && p.Access == p.Status && p.Status.isRefusal()
	}
	switch p.Status {
	case Invalid, NotFound, NotFetched, NotProbed:
		return true
	}
	return slices.Contains(Failures, p.Status)
}

func (s *Section) rederiveDocument(claimed *Section) error {
	document, err := exactForm(s.Document.Value)
	if err != nil {
		return err
	}
	s.Document.Value = document

	for _, list := range claimed.Lists {
		items := claimed.Of(list.Kind)
		for i := range items {
			definition, err := exactForm(items[i].Definition)
			if err != nil {
				return err
			}
			items[i].Definition = definition
			items[i].Digest = canon.Hash(definition)
		}
		s.Add(list, items)
	}
	return nil
}

// exactForm undoes the indentation that JSON got when it was saved. An absent value stays absent.
func exactForm(raw json.RawMessage) (json.RawMessage, error) {
	if raw == nil {
		return nil, nil
	}
	if err := canon.CheckDepth(raw, MaxDepth); err != nil {
		return nil, err
	}
	return canon.Exact(raw)
}

func (s *Section) rederiveServer(claimed *Section) error {
	for _, fact := range []*Fact{&s.Server.Identity, &s.Server.Capabilities, &s.Server.Instructions} {
		if !fact.holdsOnlyBytes() {
			*fact = Declare(fact.Value)
		}
	}
	s.Document = Fact{}
	s.Signature = nil

	for _, mcpList := range MCPLists {
		list := claimed.List(mcpList.Name)
		if list.Status == "" {
			return fmt.Errorf("there is no list for %s", mcpList.Name)
		}
		var items []json.RawMessage
		for _, capability := range claimed.Of(mcpList.Name) {
			item, err := capability.asReceived()
			if err != nil {
				return err
			}
			items = append(items, item)
		}
		s.AddListed(mcpList, list, items)
	}
	return nil
}

// asReceived returns the JSON that an MCP server sent for a capability.
func (c Capability) asReceived() (json.RawMessage, error) {
	if c.Definition != nil {
		return c.Definition, nil
	}
	raw, err := strconv.Unquote(c.DefinitionText)
	if err != nil {
		return nil, fmt.Errorf("%s has no definition", text.Quote(c.Key))
	}
	return json.RawMessage(raw), nil
}
