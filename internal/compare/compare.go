// Package compare says what changed between two observations, and what that means
// for someone who relied on the older.
//
// Nothing is called removed unless both lists were read whole. Nothing is called
// breaking in a schema without an example. Whatever a model reads needs review
// when it changes, and so does any difference that no rule explains.
package compare

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/change"
	"github.com/passport/passport/internal/contain"
	"github.com/passport/passport/internal/schematree"
	"github.com/passport/passport/internal/surface"
)

// RuleVersion names these rules. Raise it with any change to a verdict: stored
// comparisons keep the version of their day, and are never made again.
const RuleVersion = "passport-rules-v1"

// All the schemas of a comparison share sharedBudget. Once that is spent each still
// gets leastBudget, so a few bad ones cannot use up the time or silence the rest.
const sharedBudget, leastBudget = 4 * contain.Budget, 50_000

// Options adjust the rules.
type Options struct {
	// Strict judges schemas by pure containment. Otherwise callers and servers are
	// taken not to send a property before their own side declares it.
	Strict bool
}

type comparer struct {
	Options
	changes []change.Change
	steps   int
}

// Observations compares two. If old is nil, current is the baseline.
func Observations(old, current *surface.Observation, opts Options) *change.Comparison {
	version := RuleVersion
	if opts.Strict {
		version += "+strict"
	}
	if old == nil {
		return &change.Comparison{Summary: change.Summary{State: change.Baseline, RuleVersion: version}}
	}
	c := &comparer{Options: opts, steps: sharedBudget}
	if !c.access(old, current) {
		return change.New(version, c.changes)
	}
	for _, k := range surface.Kinds {
		c.list(k, &old.Inventory, &current.Inventory)
	}
	interfaceChanged := len(c.changes) > 0
	c.server(old, current)
	if len(c.changes) == 0 && old.Fingerprint().Value != current.Fingerprint().Value && old.MCP().Access == current.MCP().Access {
		c.endpoint(unclassified, change.Indeterminate, "FINGERPRINT_CHANGED", "the fingerprint changed, and no rule explains why")
	}
	result := change.New(version, c.changes)
	before, declared := schematree.At(old.Server.Identity.Decoded(), "version")
	if after, _ := schematree.At(current.Server.Identity.Decoded(), "version"); declared && interfaceChanged && reflect.DeepEqual(before, after) && current.MCP().Status == surface.Valid {
		result.Notes = append(result.Notes, change.Note{Code: "VERSION_UNCHANGED", Message: "the interface changed, and its declared version is still " + string(canon.Encode(after))})
	}
	return result
}

const unclassified = "UNCLASSIFIED_SEMANTIC_CHANGE"

func (c *comparer) endpoint(code string, class change.Class, reason, message string) *change.Change {
	c.changes = append(c.changes, change.Change{Code: code, Class: class, EntityKind: "endpoint", EntityID: "mcp", Reason: reason, Message: message})
	return &c.changes[len(c.changes)-1]
}

// access reports whether there are two inventories that can be compared.
func (c *comparer) access(old, current *surface.Observation) bool {
	before, after := old.MCP(), current.MCP()
	status := func(ch *change.Change) { ch.Before, ch.After = canon.Encode(before.Status), canon.Encode(after.Status) }
	walls := map[string][2]string{
		"auth_required":    {"ACCESS_NOW_REQUIRES_AUTH", "it now asks for authentication"},
		"forbidden":        {"ACCESS_NOW_FORBIDDEN", "it now refuses this observer"},
		"payment_required": {"ACCESS_NOW_REQUIRES_PAYMENT", "it now asks for payment"},
	}
	switch {
	case after.Access == "":
		status(c.endpoint("ENDPOINT_OBSERVATION_FAILED", change.Indeterminate, "CURRENT_OBSERVATION_INCONCLUSIVE", "it was not observed from here, so nothing is known to have changed"))
	case before.Access == "":
		status(c.endpoint("ENDPOINT_OBSERVATION_FAILED", change.Indeterminate, "PREVIOUS_OBSERVATION_INCONCLUSIVE", "it was not observed before, so there is nothing to compare with"))
	case before.Observer.Authenticated != after.Observer.Authenticated || string(canon.Encode(before.Observer.Capabilities)) != string(canon.Encode(after.Observer.Capabilities)):
		c.endpoint(undetermined, change.Indeterminate, "OBSERVERS_DIFFER", "the two were observed with different credentials or client capabilities, so they are not compared")
	case before.Access == after.Access:
		return after.Answered()
	case !after.Answered() && before.Answered():
		status(c.endpoint(walls[after.Access][0], change.Breaking, "PREVIOUSLY_OPEN", walls[after.Access][1]+"; what it offers is not known"))
	case !after.Answered():
		status(c.endpoint(walls[after.Access][0], change.Indeterminate, "PREVIOUSLY_RESTRICTED", walls[after.Access][1]+", where it refused in another way before"))
	default:
		status(c.endpoint("ACCESS_BECAME_PUBLICLY_OBSERVABLE", change.NonBreaking, "PREVIOUSLY_RESTRICTED", "it now answers this observer"))
		return len(old.Lists) > 0 // as last seen, before it was restricted
	}
	return false
}

func (c *comparer) server(old, current *surface.Observation) {
	if before, after := old.MCP().Revision, current.MCP().Revision; before != after {
		ch := c.endpoint("PROTOCOL_VERSION_CHANGED", change.Indeterminate, "NEGOTIATED_REVISION_CHANGED", fmt.Sprintf("it speaks revision %s, not %s", cmp.Or(after, "unknown"), cmp.Or(before, "unknown")))
		ch.EntityKind, ch.Before, ch.After = "protocol", canon.Encode(before), canon.Encode(after)
	}
	a, b := old.Server, current.Server
	if before, after := a.Instructions.Decoded(), b.Instructions.Decoded(); !reflect.DeepEqual(before, after) {
		ch := c.endpoint("SERVER_INSTRUCTIONS_CHANGED", change.Indeterminate, "INSTRUCTIONS_CHANGED", "its instructions to models changed")
		ch.Path = canon.Path("instructions")
		show(ch, value{before, before != nil}, value{after, after != nil})
	}
	eachMember(a.Identity.Decoded(), b.Identity.Decoded(), nil, 1, func(path []string, before, after value) {
		ch := c.endpoint("IDENTITY_ASSERTION_CHANGED", change.Informational, "DECLARED_IDENTITY_CHANGED", "what it declares of itself changed")
		ch.Path = canon.Path(append([]string{"serverInfo"}, path...)...)
		if show(ch, before, after); len(path) == 1 && path[0] == "description" {
			ch.Class = change.Indeterminate // a model may read it
		}
	})
	eachMember(a.Capabilities.Decoded(), b.Capabilities.Decoded(), nil, 2, func(path []string, before, after value) {
		ch := c.endpoint("SERVER_CAPABILITIES_CHANGED", change.Indeterminate, "SERVER_CAPABILITY_WITHDRAWN", "it no longer advertises the same feature")
		if !before.present || before.v == false {
			ch.Class, ch.Reason, ch.Message = change.Informational, "SERVER_CAPABILITY_ADDED", "it advertises a further feature"
		}
		ch.Path = canon.Path(append([]string{"capabilities"}, path...)...)
		show(ch, before, after)
	})
}
