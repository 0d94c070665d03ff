package pages

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// An itemView is one capability. Its template is "item", in item.html. What it says must agree with
// templates/inventory/items.js.
type itemView struct {
	surface.Capability
	Anchor      string // the id of its element
	Title       string
	Description string
	// Hints are what a tool says of its effects. The first says whether it may destroy anything.
	Hints      []hintView
	Offers     []string // of payment
	Parameters []parameter
	// ParametersCut is set if the capability takes more than Parameters shows.
	ParametersCut bool
	// RefersToUnread is set if the definition depends on something that was not read.
	RefersToUnread bool
	// FirstSeen and LastChanged are nil if the service has had only one state. LastChanged is also nil
	// if the capability has never changed.
	FirstSeen   *stateView
	LastChanged *stateView
}

// A hintView is one hint in words.
type hintView struct {
	Words string
	Tone  tone
}

// An itemKey names a capability in any state of a service.
type itemKey struct {
	Part string                 `json:"part"`
	Kind surface.CapabilityKind `json:"kind"`
	Key  string                 `json:"protocolKey"`
}

func keyOf(capability surface.Capability) itemKey {
	return itemKey{Part: capability.Part, Kind: capability.Kind, Key: capability.Key}
}

// operationKey names an operation that a change to a component reaches.
func operationKey(part, name string) itemKey {
	return itemKey{Part: partOf(part, surface.Operation), Kind: surface.Operation, Key: name}
}

// itemViewOf takes the decoded document of the capability's part, if that has one.
func itemViewOf(capability surface.Capability, document any) itemView {
	decoded, _ := canon.Decode(capability.Definition) // A definition that cannot be read shows only its name.
	definition, _ := decoded.(map[string]any)
	item := itemView{
		Capability:  capability,
		Title:       titleOf(capability.Kind, definition),
		Description: schematree.Text(definition, "description"),
		Offers:      capability.Offers(),
	}
	if capability.Kind == surface.Tool && definition != nil {
		item.Hints = hintViews(change.HintsOf(definition["annotations"]))
	}
	item.Parameters, item.ParametersCut = parametersOf(capability, definition, document)
	return item
}

func titleOf(kind surface.CapabilityKind, definition map[string]any) string {
	if kind == surface.Skill {
		return schematree.Text(definition, "name")
	}
	return cmp.Or(
		schematree.Text(definition, "title"),
		schematree.Text(definition, "annotations", "title"),
		schematree.Text(definition, "summary"),
	)
}

// hintViews begins with the effect that a client assumes. A tool that states other hints, and neither
// that it is read-only nor that it is not destructive, is destructive by MCP's default.
func hintViews(declared map[string]bool) []hintView {
	if len(declared) == 0 {
		return nil
	}
	var hints []hintView
	if declared[change.ReadOnlyHint] {
		hints = append(hints, hintView{Words: "read-only"})
	}
	isDestructive, statesDestructive := declared[change.DestructiveHint]
	switch {
	case isDestructive:
		hints = append(hints, hintView{Words: "destructive", Tone: warnTone})
	case declared[change.ReadOnlyHint]:
	case statesDestructive:
		hints = append(hints, hintView{Words: "not destructive"})
	default:
		hints = append(hints, hintView{Words: "destructive by default", Tone: warnTone})
	}
	if declared[change.IdempotentHint] {
		hints = append(hints, hintView{Words: "idempotent"})
	}
	isOpen, statesWorld := declared[change.OpenWorldHint]
	if isOpen {
		hints = append(hints, hintView{Words: "open-world"})
	} else if statesWorld {
		hints = append(hints, hintView{Words: "closed-world"})
	}
	return hints
}

const maxAnchorLength = 80

var notInAnchor = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// anchorsOf gives each capability an id such as "tool-read_file", which stays the same from one state
// to the next. Where two would have the same id, the later ones get "~2", "~3" and so on.
func anchorsOf(capabilities []surface.Capability) map[itemKey]string {
	anchors := map[itemKey]string{}
	countOf := map[string]int{}
	for _, capability := range capabilities {
		anchor := plainAnchor(anchorStart(capability.Kind), capability.Key)
		countOf[anchor]++
		if countOf[anchor] > 1 {
			anchor += "~" + strconv.Itoa(countOf[anchor])
		}
		anchors[keyOf(capability)] = anchor
	}
	return anchors
}

// anchorStart returns "tool" for the kind "mcp.tool".
func anchorStart(kind surface.CapabilityKind) string {
	_, start, _ := strings.Cut(string(kind), ".")
	return start
}

func plainAnchor(start, name string) string {
	return truncate(notInAnchor.ReplaceAllString(start+"-"+name, "-"), maxAnchorLength)
}

// dropDefinition leaves the whole definition to passport.json.
func (item *itemView) dropDefinition() {
	item.Definition = nil
	item.DefinitionText = ""
}

func (item *itemView) cutLists(limit *rowLimit) {
	rows := firstRows(limit, item.Parameters)
	item.ParametersCut = item.ParametersCut || len(rows) < len(item.Parameters)
	item.Parameters = rows
	item.Offers = firstRows(limit, item.Offers)
	item.Notes = firstRows(limit, item.Notes)
}
