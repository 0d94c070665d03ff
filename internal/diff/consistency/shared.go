package consistency

import (
	"bytes"
	"cmp"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/openapi"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// identifiers says where each kind declares that it is the same as another. Names
// and descriptions are never matched.
var identifiers = map[surface.CapabilityKind][]string{
	surface.Operation: {"x-interfacedelta-capability"},
	surface.Tool:      {"_meta", "com.interfacedelta/capabilityId"},
}

type holder struct {
	surface.Capability
	in *surface.Section
}

// shared checks each operation against the one tool that has its identifier.
func (c *checker) shared(sections []*surface.Section) {
	holders := map[surface.CapabilityKind]map[string][]holder{surface.Operation: {}, surface.Tool: {}}
	for _, s := range sections {
		for _, capability := range s.Capabilities {
			if path := identifiers[capability.Kind]; path != nil && bytes.Contains(capability.Definition, []byte("interfacedelta")) {
				if id := schematree.Text(capability.Normal(), path...); id != "" {
					holders[capability.Kind][id] = append(holders[capability.Kind][id], holder{capability, s})
				}
			}
		}
	}
	solver, slots := contain.NewChecker(4*contain.Budget), map[string]openapi.Slots{}
	for _, id := range change.Names(holders[surface.Operation], holders[surface.Tool]) {
		operations, tools := holders[surface.Operation][id], holders[surface.Tool][id]
		switch part := append(operations, tools...)[0].Part; {
		case len(operations) == 0 || len(tools) == 0:
			c.add(SharedInput, part, id, surface.NotApplicable, "only one surface was seen to declare the identifier %s", text.Quote(id))
		case len(operations)+len(tools) > 2:
			c.add(SharedInput, part, id, surface.Indeterminate, "more than one operation or tool declares the identifier %s", text.Quote(id))
		default:
			if _, opened := slots[part]; !opened {
				slots[part] = openapi.SlotsOf(operations[0].in)
			}
			tool := format.As[format.Object](tools[0].Normal())
			pair := "the operation " + text.Quote(operations[0].Key) + " and the tool " + text.Quote(tools[0].Key)
			schema, err := slots[part].Input(operations[0].Capability)
			result, words := equivalent(solver, schema, tool["inputSchema"], err)
			c.add(SharedInput, part, id, result, "the inputs of %s %s", pair, words)
			schema, err = slots[part].Output(operations[0].Capability)
			result, words = equivalent(solver, schema, tool["outputSchema"], err)
			c.add(SharedOutput, part, id, result, "the outputs of %s %s", pair, words)
		}
	}
}

func equivalent(solver *contain.Checker, a, b any, err error) (result surface.Result, words string) {
	switch {
	case err != nil:
		return surface.Indeterminate, "were not compared: " + err.Error()
	case a == nil || b == nil:
		return surface.NotApplicable, "are not both declared"
	}
	switch there, back := solver.Counterexample(a, b), solver.Counterexample(b, a); {
	case there.Answer == contain.Found || back.Answer == contain.Found:
		return surface.Mismatch, "differ"
	case there.Answer == contain.None && back.Answer == contain.None:
		return surface.Match, "are equivalent"
	default:
		return surface.Indeterminate, "could not be compared: " + schemadiff.Doubt(cmp.Or(there.Reason, back.Reason))
	}
}
