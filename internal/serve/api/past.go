package api

// The tools in this file answer from the log alone. None contacts a subject, and none starts a package or
// a command: a caller who wants a live server compared sends its listing.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/check/search"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/gate"
	"github.com/passport/passport/internal/model/surface"
)

// readLog returns the checked log, for some subjects or for all.
func (v *view) readLog(ctx context.Context, slugs ...string) (*reader.Log, error) {
	if v.ledger != nil {
		return reader.Over(v.ledger), nil
	}
	log, err := v.registry.Log(ctx, slugs...)
	if err != nil && problem.KindOf(err) == problem.Invalid {
		return nil, NotVerified.Errorf("%w", err)
	}
	if errors.Is(err, reader.ErrWitnessPolicy) {
		return nil, NotVerified.Errorf("%w", err)
	}
	return log, err
}

// refuseState gives a code to an error of a checked log. A failure to read stays the operator's business.
func refuseState(err error) error {
	refusal, ok := errors.AsType[*problem.Error](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, reader.ErrAmbiguous):
		return Ambiguous.Errorf("%w", err)
	case refusal.Kind == problem.Invalid:
		return NotVerified.Errorf("%w", err)
	case refusal.Kind == problem.Usage:
		return NotFound.Errorf("%w", err)
	}
	return NotKnown.Errorf("%w", err)
}

// readState returns a subject's state at some WHEN, or its newest if that is "".
func readState(log *reader.Log, subject, when string) (*reader.State, *surface.Observation, error) {
	ref, err := reader.ParseRef(reader.Ref{Slug: subject, When: when}.String())
	if err != nil {
		return nil, nil, BadRequest.Errorf("%w", err)
	}
	state, err := log.State(ref)
	if err != nil {
		return nil, nil, refuseState(err)
	}
	observation, err := state.Comparable()
	if err != nil {
		return nil, nil, refuseState(err)
	}
	return state, observation, nil
}

// factsOfLog returns what every answer about the past says of the log behind it.
func factsOfLog(log *reader.Log) map[string]any {
	return map[string]any{"treeSize": log.Basis.TreeSize, "completeness": log.Basis.Completeness()}
}

// A listedCapability is a capability in an answer.
type listedCapability struct {
	Kind surface.CapabilityKind `json:"kind"`
	Name string                 `json:"name"`
	// Definition is null if it is too large for a message, or has no canonical form.
	Definition json.RawMessage `json:"definition"`
}

// stateTool lists as many capabilities as fit in a message.
func stateTool(ctx context.Context, c *call, arguments []byte) (any, error) {
	var args struct {
		subjectArgument
		When   string `json:"when"`
		Offset int    `json:"offset"`
	}
	if err := parseArguments(arguments, &args); err != nil {
		return nil, err
	}
	if args.Offset < 0 {
		return nil, BadRequest.Errorf("offset is a whole number from 0")
	}
	log, err := c.readLog(ctx, args.Subject)
	if err != nil {
		return nil, err
	}
	state, observation, err := readState(log, args.Subject, args.When)
	if err != nil {
		return nil, err
	}

	total := len(observation.Capabilities)
	page := capabilitiesFrom(observation, args.Offset)
	parts := observation.Parts
	for {
		facts := factsOfLog(log)
		facts["agentPublicId"] = args.Subject
		facts["receiptId"] = state.ReceiptID
		facts["status"] = observation.Status
		facts["total"] = total
		facts["nextOffset"] = nil
		if args.Offset < total-len(page) {
			facts["nextOffset"] = args.Offset + len(page)
		}
		facts["omittedParts"] = len(observation.Parts) - len(parts)
		untrusted := map[string]any{
			"state": state, "target": observation.Subject, "package": observation.Package, "parts": parts, "capabilities": page,
		}
		result, err := c.newAnswer(facts, untrusted)
		if err != nil || result.fits() {
			return result, err
		}

		switch {
		case len(page) > 1:
			page = page[:len(page)*3/4]
		case len(parts) > 0:
			parts = nil
			page = capabilitiesFrom(observation, args.Offset)
		case len(page) == 1 && page[0].Definition != nil:
			page[0] = listedCapability{Kind: page[0].Kind, Name: shortened(page[0].Name)}
		default:
			return nil, TooLarge.Errorf(`the state does not fit in a message; "passport show" prints it`)
		}
	}
}

// capabilitiesFrom returns the capabilities from an offset on, up to more than a message can hold.
func capabilitiesFrom(observation *surface.Observation, offset int) []listedCapability {
	var page []listedCapability
	size := 0
	for _, capability := range observation.Capabilities[min(offset, len(observation.Capabilities)):] {
		if size > MaxMessageSize/2 {
			break
		}
		page = append(page, listedCapability{Kind: capability.Kind, Name: capability.Key, Definition: capability.Definition})
		size += len(capability.Key) + len(capability.Definition)
	}
	return page
}

// shortened cuts a service's text, and says so with an ellipsis.
func shortened(whole string) string {
	start := fmt.Sprintf("%.400s", whole)
	if start != whole {
		return start + "…"
	}
	return whole
}

// compareTool compares a state with another, or with a listing that the caller sends.
func compareTool(ctx context.Context, c *call, arguments []byte) (any, error) {
	var args struct {
		subjectArgument
		From    string          `json:"from"`
		To      string          `json:"to"`
		Other   string          `json:"toAgentPublicId"`
		Listing json.RawMessage `json:"listing"`
	}
	if err := parseArguments(arguments, &args); err != nil {
		return nil, err
	}
	if args.Listing != nil && (args.To != "" || args.Other != "") {
		return nil, BadRequest.Errorf("give a listing or a second state, not both")
	}
	if args.Other == "" {
		args.Other = args.Subject
	}
	if err := slug.Check(args.Other); err != nil {
		return nil, BadRequest.Errorf("$.toAgentPublicId: %w", err)
	}
	log, err := c.readLog(ctx, args.Subject, args.Other)
	if err != nil {
		return nil, err
	}
	oldState, old, err := readState(log, args.Subject, args.From)
	if err != nil {
		return nil, err
	}

	var newState *reader.State
	var current *surface.Observation
	if args.Listing != nil {
		current, err = parseListing(args.Listing)
	} else {
		newState, current, err = readState(log, args.Other, args.To)
	}
	if err != nil {
		return nil, err
	}

	comparison := compare.Observations(old, current, compare.Options{})
	facts := factsOfLog(log)
	facts["agentPublicId"] = args.Subject
	facts["signed"] = false
	facts["comparison"] = comparison.Summary
	facts["comparedInFull"] = gate.ComparedInFull(old, current, comparison)
	changes := comparison.Changes
	for {
		facts["omittedChanges"] = len(comparison.Changes) - len(changes)
		result, err := c.newAnswer(facts, map[string]any{"old": oldState, "new": newState, "changes": changes})
		if err != nil || len(changes) == 0 || result.fits() {
			return result, err
		}
		changes = changes[:len(changes)/2]
	}
}

func parseListing(data []byte) (*surface.Observation, error) {
	observation, err := known.Protocols.Parse(data)
	if err != nil {
		return nil, BadRequest.Errorf("$.listing: %w", err)
	}
	return observation, nil
}

// searchTool lists as many of the best matches as fit in a message.
func searchTool(ctx context.Context, c *call, arguments []byte) (any, error) {
	args := struct {
		Query string `json:"query"`
		Limit int    `json:"limit"`
	}{Limit: 20}
	if err := canon.Unmarshal(arguments, &args); err != nil {
		return nil, BadRequest.Errorf("%w", err)
	}
	if args.Limit < 1 || args.Limit > 100 {
		return nil, BadRequest.Errorf("limit is from 1 to 100")
	}
	query, err := search.ParseQuery(args.Query)
	if err != nil {
		return nil, BadRequest.Errorf("%w", err)
	}
	log, err := c.readLog(ctx)
	if err != nil {
		return nil, err
	}
	found, err := search.Run(ctx, log, query, args.Limit)
	if err != nil {
		return nil, refuseState(err)
	}

	matches := found.Matches
	for i := range matches {
		matches[i].Name = shortened(matches[i].Name)
		matches[i].Description = shortened(matches[i].Description)
	}
	facts := factsOfLog(log)
	facts["total"] = found.Total
	facts["servicesSearched"] = found.Searched
	facts["servicesNotFullyKnown"] = len(found.Gaps)
	for {
		result, err := c.newAnswer(facts, map[string]any{"matches": matches})
		if err != nil || len(matches) == 0 || result.fits() {
			return result, err
		}
		matches = matches[:len(matches)*3/4]
	}
}
