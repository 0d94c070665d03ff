package search

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A Field is a place in which a term was found.
type Field string

// The fields.
const (
	InName        Field = "name"
	InDescription Field = "description"
	InParameter   Field = "parameter"
	InHint        Field = "hint"
	InSubject     Field = "subject"
	// InRelatedWord means that the name or the description has another word for the same action.
	InRelatedWord Field = "related word"
)

// callable has the kinds of capability that are searched.
var callable = []surface.CapabilityKind{surface.Tool, surface.Operation, surface.Skill, surface.Form}

// A tool is a capability, ready to be matched.
type tool struct {
	kind        surface.CapabilityKind
	name        string
	description string
	hints       []string

	// These hold stems.
	names, descriptions, parameters, parameterTexts []string
}

func toolOf(capability surface.Capability) *tool {
	definition := capability.Normal()
	member := func(path ...string) string { return schematree.Text(definition, path...) }
	annotations, _ := schematree.At(definition, "annotations")
	t := &tool{
		kind:         capability.Kind,
		name:         capability.Key,
		description:  cmp.Or(member("summary"), member("description")),
		hints:        change.HintWords(change.HintsOf(annotations)),
		descriptions: stemsOf(member("summary") + " " + member("description")),
	}
	names := []string{capability.Key, member("name"), member("title"), member("annotations", "title"), member("operationId")}
	t.names = stemsOf(strings.Join(names, " "))

	members, _ := definition.(map[string]any)
	for _, name := range []string{"inputSchema", "parameters", "requestBody"} {
		t.addParameters(members[name])
	}
	return t
}

// addParameters finds parameters at any depth, whether they are a schema's properties or OpenAPI's own.
func (t *tool) addParameters(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			t.addParameters(item)
		}
	case map[string]any:
		properties, _ := value["properties"].(map[string]any)
		names := append(slices.Collect(maps.Keys(properties)), schematree.Text(value, "name"))
		t.parameters = append(t.parameters, stemsOf(strings.Join(names, " "))...)
		t.parameterTexts = append(t.parameterTexts, stemsOf(schematree.Text(value, "description"))...)
		for _, member := range value {
			t.addParameters(member)
		}
	}
}

// match returns the best place that has a term, and its weight, which is 0 if there is none.
func (t *tool) match(wanted term) (Field, int) {
	hasHint := slices.Contains(t.hints, wanted.hint)
	switch {
	case wanted.isIn(t.names):
		return InName, 16
	case hasHint && wanted.stem == "":
		return InHint, 16
	case wanted.hasKindredIn(t.names):
		return InRelatedWord, 10
	case wanted.isIn(t.descriptions):
		return InDescription, 8
	case wanted.isIn(t.parameters):
		return InParameter, 6
	case wanted.hasKindredIn(t.descriptions):
		return InRelatedWord, 4
	case wanted.isIn(t.parameterTexts):
		return InParameter, 3
	case hasHint:
		return InHint, 2
	}
	return "", 0
}
