package consistency

// A service may offer one capability both as an OpenAPI operation and as an MCP tool, and say so by
// giving both the same identifier. The two should then take and return the same values. Nothing
// else pairs them: names and descriptions are never matched.

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/openapi"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// sharedIDBudget is the steps that all the schemas of one observation share.
const sharedIDBudget = 4 * contain.Budget

// A placedCapability is a capability with the section that lists it.
type placedCapability struct {
	surface.Capability
	section *surface.Section
}

// bySharedID returns the capabilities of one kind that have an identifier at some path of their
// definition, by that identifier.
func bySharedID(sections []*surface.Section, kind surface.CapabilityKind, path ...string) map[string][]placedCapability {
	byID := map[string][]placedCapability{}
	for _, section := range sections {
		for _, capability := range section.Capabilities {
			// Few definitions have an identifier, and searching the bytes saves decoding the rest.
			if capability.Kind != kind || !bytes.Contains(capability.Definition, []byte("interfacedelta")) {
				continue
			}
			id := schematree.Text(capability.Normal(), path...)
			if id != "" {
				byID[id] = append(byID[id], placedCapability{Capability: capability, section: section})
			}
		}
	}
	return byID
}

// checkSharedIDs checks each operation against the one tool that has its identifier.
func checkSharedIDs(sections []*surface.Section) []surface.Finding {
	operationsByID := bySharedID(sections, surface.Operation, "x-interfacedelta-capability")
	toolsByID := bySharedID(sections, surface.Tool, "_meta", "com.interfacedelta/capabilityId")
	schemas := &schemaComparer{checker: contain.NewChecker(sharedIDBudget), slotsByPart: map[string]openapi.Slots{}}

	var findings []surface.Finding
	for _, id := range change.Names(operationsByID, toolsByID) {
		operations := operationsByID[id]
		tools := toolsByID[id]
		all := slices.Concat(operations, tools)
		c := check{name: sharedIDInputEquivalent, part: all[0].Part, about: id}
		switch {
		case len(operations) == 0 || len(tools) == 0:
			findings = append(findings, c.finding(surface.NotApplicable,
				"only one surface was seen to declare the identifier %s", text.Quote(id)))
		case len(all) > 2:
			findings = append(findings, c.finding(surface.Indeterminate,
				"more than one operation or tool declares the identifier %s", text.Quote(id)))
		default:
			findings = append(findings, schemas.checkPair(id, operations[0], tools[0])...)
		}
	}
	return findings
}

// A schemaComparer compares the schemas of operations with those of tools.
type schemaComparer struct {
	checker     *contain.Checker
	slotsByPart map[string]openapi.Slots // so that each document is decoded once
}

// checkPair compares the inputs of an operation and a tool, and then their outputs.
func (s *schemaComparer) checkPair(id string, operation, tool placedCapability) []surface.Finding {
	slots, ok := s.slotsByPart[operation.Part]
	if !ok {
		slots = openapi.SlotsOf(operation.section)
		s.slotsByPart[operation.Part] = slots
	}
	definition := format.As[format.Object](tool.Normal())
	both := "the operation " + text.Quote(operation.Key) + " and the tool " + text.Quote(tool.Key)

	checkSchemas := func(name checkName, noun string, read func(surface.Capability) (any, error), toolSchema any) surface.Finding {
		c := check{name: name, part: operation.Part, about: id}
		operationSchema, err := read(operation.Capability)
		if err != nil {
			return c.finding(surface.Indeterminate, "the %s of %s were not compared: %v", noun, both, err)
		}
		result, words := s.equivalence(operationSchema, toolSchema)
		return c.finding(result, "the %s of %s %s", noun, both, words)
	}
	return []surface.Finding{
		checkSchemas(sharedIDInputEquivalent, "inputs", slots.Input, definition["inputSchema"]),
		checkSchemas(sharedIDOutputEquivalent, "outputs", slots.Output, definition["outputSchema"]),
	}
}

// equivalence says whether each of two schemas contains the other, as a result and as the end of a
// sentence about them. A schema that is nil was not declared.
func (s *schemaComparer) equivalence(a, b any) (surface.Result, string) {
	if a == nil || b == nil {
		return surface.NotApplicable, "are not both declared"
	}
	onlyInA := s.checker.Counterexample(a, b)
	onlyInB := s.checker.Counterexample(b, a)
	switch {
	case onlyInA.Answer == contain.Found || onlyInB.Answer == contain.Found:
		return surface.Mismatch, "differ"
	case onlyInA.Answer == contain.None && onlyInB.Answer == contain.None:
		return surface.Match, "are equivalent"
	default:
		return surface.Indeterminate, "could not be compared: " + schemadiff.Doubt(cmp.Or(onlyInA.Reason, onlyInB.Reason))
	}
}
