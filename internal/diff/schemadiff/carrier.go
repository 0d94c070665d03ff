package schemadiff

// This file is about values that travel as text, in which 1, "1" and ["1"] all look alike. A value that
// the receiver's schema refuses is no break there if the receiver can read its text as another value.

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// A Carrier says how the values of a message travel.
type Carrier int

// The carriers.
const (
	AsJSON  Carrier = iota // Each value keeps its type.
	AsText                 // Each value is text, as in a URL or a header, and there is no null.
	AsParts                // Each member is a part of a form.
	asPart                 // A part is JSON if it is an object, and text otherwise.
)

func (c Carrier) isText() bool {
	return c == AsText || c == asPart
}

// ofMembers returns how the members of an object travel.
func (c Carrier) ofMembers() Carrier {
	switch c {
	case AsParts:
		return asPart
	case asPart:
		return AsJSON
	}
	return c
}

// readersAmong returns those of a receiver's variants that turn text into a value of their own kind.
// One that names neither a type nor its values takes a value as the sender meant it.
func (f flow) readersAmong(variants ...*variant) []*variant {
	if !f.carrier.isText() {
		return nil
	}
	var readers []*variant
	for _, v := range variants {
		if v.typ != "null" && v.typ != "object" && (v.typ != "" || v.values != nil) {
			readers = append(readers, v)
		}
	}
	return readers
}

// maxSamples bounds the values whose text is tried for one edit.
const maxSamples = 300

// probes are kinds of value whose text is likely to be refused, if any is.
var probes = []any{
	true,
	object{"type": "number", "minimum": json.Number("10")},
	object{"type": "number", "minimum": json.Number("100")},
	object{"type": "number", "minimum": json.Number("1000")},
	object{"type": "number", "minimum": json.Number("1000000")},
	object{"type": "number", "minimum": json.Number("1000000000000")},
	object{"type": "number", "maximum": json.Number("-1")},
	object{"type": "number", "not": object{"type": "integer"}},
	object{"type": "array", "minItems": json.Number("2")},
}

// refusedAsText looks among the failing values of an edit for one whose text is refused too. If it
// finds none, the result has the reason [change.ReasonParameterTypeChanged].
func (c *Comparison) refusedAsText(e *edit, failing any) contain.Result {
	_, receiver := e.senderAndReceiver()
	var takenByReaders []any
	for _, reader := range e.readers {
		takenByReaders = append(takenByReaders, receiver.acceptsVariant(reader))
	}
	doubtful := allOf(failing, not(receiver.takesAsText(e.readers)))
	if !slices.ContainsFunc(e.readers, func(v *variant) bool { return v.mayBe("array") }) {
		// An empty list is not sent at all.
		doubtful = allOf(doubtful, not(object{"type": "array", "maxItems": json.Number("0")}))
	}

	// The values can all be tried only if there are few, which is when a schema lists them.
	const booleans = 2
	limit := min(len(probes)+booleans+e.listedValues+1, maxSamples)

	undecided := contain.Result{Answer: contain.Unknown, Reason: change.ReasonParameterTypeChanged}
	var untried []any
	for i := range limit {
		probe := any(true)
		if i < len(probes) {
			probe = probes[i]
		}
		sample := c.find(allOf(doubtful, probe, allOf(untried...)))
		switch {
		case sample.Answer == contain.None && probe == true:
			return contain.Result{Answer: contain.None, Reason: change.ReasonParameterTypeChanged}
		case sample.Answer != contain.Found:
			continue
		}

		read := c.ask(func(checker *contain.Checker) contain.Result {
			readings := checker.Compile(object{"enum": readingsOf(sample.Example)})
			return checker.Find([]*contain.Schema{readings, checker.Compile(anyOf(takenByReaders...))}, nil)
		})
		switch read.Answer {
		case contain.None:
			return sample
		case contain.Unknown:
			return undecided
		}
		// A server may keep only one item of a list that it takes for a string, so such a list stays in doubt.
		if len(as[[]any](sample.Example)) < 2 {
			untried = append(untried, not(object{"const": sample.Example}))
		}
	}
	return undecided
}

var scalarTypes = object{"type": []any{"string", "number", "boolean"}}

// takesAsText returns a schema of values whose text some variants are sure to take.
func (r *reading) takesAsText(readers []*variant) any {
	var taken []any
	for _, v := range readers {
		taken = append(taken, takenAsScalar(v))
		if v.typ != "array" || !v.takesAnySingleItem() {
			continue
		}
		asItem := []any{r.accepts(v.items)}
		for _, item := range r.shapeOf(v.items).variants {
			asItem = append(asItem, takenAsScalar(item))
		}
		taken = append(taken, allOf(scalarTypes, anyOf(asItem...)))
	}
	return anyOf(taken...)
}

// takenAsScalar returns a schema of the values of other types that a variant takes, if it has only a type.
func takenAsScalar(v *variant) any {
	if len(v.facets) > 0 {
		return false
	}
	switch v.typ {
	case "string":
		return scalarTypes
	case "integer", "number":
		return object{"type": "string", "pattern": `^-?[0-9]+$`}
	}
	return false
}

// takesAnySingleItem reports whether only the schema of its items can make the variant refuse a list of one.
func (v *variant) takesAnySingleItem() bool {
	for facet, clauses := range v.facets {
		for _, c := range clauses {
			isHarmless := facet == "uniqueItems" ||
				facet == "minItems" && c.fragment[facet] == json.Number("1") ||
				facet == "maxItems" && c.fragment[facet] != json.Number("0")
			if !isHarmless {
				return false
			}
		}
	}
	return true
}

var numberText = regexp.MustCompile(`^-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,30})?$`)

// readingsOf returns the values that have the same text as one does.
func readingsOf(value any) []any {
	var texts []string
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		switch item := item.(type) {
		case string:
			texts = append(texts, item)
		case bool, json.Number:
			texts = append(texts, jsonOf(item))
		default:
			return []any{value}
		}
	}

	written := strings.Join(texts, ",")
	scalars := []any{written}
	switch {
	case written == "true", written == "false":
		scalars = append(scalars, written == "true")
	case numberText.MatchString(written):
		scalars = append(scalars, json.Number(written))
	}
	readings := slices.Clone(scalars)
	for _, scalar := range scalars {
		readings = append(readings, []any{scalar})
	}
	if strings.Contains(written, ",") {
		var split []any
		for item := range strings.SplitSeq(written, ",") {
			split = append(split, item)
		}
		readings = append(readings, split)
	}
	return readings
}

// Types returns the types besides null that each schema of a message allows, or that it allows for the
// property at some path of names. The type "" stands for any. A property that is not declared has none.
func (c *Comparison) Types(m Message, names ...string) (old, current []string) {
	s := c.sidesFor(m)
	old = s.old.typesAt(node{schema: m.Old, path: m.Path}, names)
	current = s.current.typesAt(node{schema: m.Current, path: m.Path}, names)
	return old, current
}

func (r *reading) typesAt(schema node, names []string) []string {
	var types []string
	var add func(p place, names []string)
	add = func(p place, names []string) {
		s := r.shapeOf(p)
		if s.failure != "" {
			types = append(types, "")
		}
		for _, v := range s.variants {
			switch {
			case len(names) > 0 && v.properties[names[0]] != nil:
				add(v.properties[names[0]], names[1:])
			case len(names) > 0, v.typ == "null":
			case v.likelyType() == "" && v.values != nil:
				types = append(types, "string") // Listed values are scalars, all of which are written alike.
			default:
				types = append(types, v.likelyType())
			}
		}
	}
	add(place{schema}, names)
	slices.Sort(types)
	slices.Reverse(types)
	return slices.Compact(types)
}
