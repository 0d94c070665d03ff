package schemadiff

import (
	"slices"
	"strconv"

	"github.com/passport/passport/internal/model/change"
)

const (
	// maxVariants bounds the variants of one place, and maxConjuncts the schemas of one variant. A
	// place that is past either is compared as a whole.
	maxVariants  = 4000
	maxConjuncts = 500
)

// A place is the schemas that all apply to one position in a value. With none, any value is allowed.
type place []node

// key returns a text that is the same for the same schemas.
func (p place) key() string {
	var key []byte
	for _, n := range p {
		switch schema := n.schema.(type) {
		case object:
			key = strconv.AppendUint(key, uint64(idOf(schema)), 36)
		case bool:
			key = strconv.AppendBool(key, schema)
		}
		key = append(key, ' ')
	}
	return string(key)
}

func (p place) schemas() []any {
	schemas := make([]any, len(p))
	for i, n := range p {
		schemas[i] = n.schema
	}
	return schemas
}

// placeOf returns the place of some schemas. One that is nothing but a reference gives way to its
// target, so that all who refer to a schema meet at one place.
func (d *Document) placeOf(nodes ...node) place {
	const maxHops = 32
	p := slices.Clone(nodes)
	for i := range p {
		for range maxHops {
			target, ok := d.follow(p[i])
			if !ok || len(p[i].keywords()) > 1 {
				break
			}
			p[i] = target
		}
	}
	return p
}

// A choice is the selection of one alternative: a branch of "anyOf" or "oneOf", a name in "type", or
// the null that "nullable" allows.
type choice struct {
	holder  node
	keyword string
	index   int
}

type choiceID struct {
	holder  nodeID
	keyword string
	index   int
}

func (c choice) id() choiceID {
	return choiceID{holder: idOf(c.holder.keywords()), keyword: c.keyword, index: c.index}
}

func (c choice) isBranch() bool {
	return c.keyword == "anyOf" || c.keyword == "oneOf"
}

func (c choice) branch() node {
	return c.holder.child(c.keyword, strconv.Itoa(c.index))
}

// A conjunction is one way to satisfy a schema: some choices, and the schemas whose own keywords then
// all hold.
type conjunction struct {
	nodes   place
	choices []choice // the outermost first
}

func (c conjunction) and(other conjunction) conjunction {
	joined := conjunction{nodes: slices.Clone(c.nodes), choices: slices.Clone(c.choices)}
	for _, n := range other.nodes {
		isSame := func(known node) bool { return idOf(known.keywords()) == idOf(n.keywords()) }
		if !slices.ContainsFunc(c.nodes, isSame) {
			joined.nodes = append(joined.nodes, n)
		}
	}
	for _, chosen := range other.choices {
		if !slices.ContainsFunc(c.choices, func(known choice) bool { return known.id() == chosen.id() }) {
			joined.choices = append(joined.choices, chosen)
		}
	}
	return joined
}

// An expansion is all the ways to satisfy a schema, or the reason why they are not listed.
type expansion struct {
	// schema is kept so that no other can be given its address.
	schema  object
	ways    []conjunction
	failure change.Reason
}

// failWith records a failure. A loop outranks any other, since it leaves nothing to be decided.
func (e *expansion) failWith(reason change.Reason) {
	if reason != "" && e.failure != change.ReasonReferenceLoop {
		e.failure = reason
		e.ways = nil
	}
}

// require narrows an expansion to the ways that also satisfy another.
func (e *expansion) require(other *expansion, work *int) {
	e.failWith(other.failure)
	if len(e.ways)*len(other.ways) > maxVariants || *work > maxWork {
		e.failWith(change.ReasonSchemaAnalysisLimitReached)
	}
	var ways []conjunction
	for _, way := range e.ways {
		for _, otherWay := range other.ways {
			*work += (1 + len(way.nodes)) * (1 + len(otherWay.nodes))
			joined := way.and(otherWay)
			if len(joined.nodes) > maxConjuncts {
				e.failWith(change.ReasonSchemaAnalysisLimitReached)
				return
			}
			ways = append(ways, joined)
		}
	}
	e.ways = ways
}

var nullSchema = object{"type": "null"}

// expand multiplies out the references, "allOf" and alternatives of a schema.
func (d *Document) expand(n node, work *int) *expansion {
	schema, isObject := n.schema.(object)
	switch {
	case n.schema == true:
		return &expansion{ways: []conjunction{{}}}
	case n.schema == false:
		return &expansion{}
	case !isObject:
		return &expansion{failure: change.ReasonSchemaInvalid}
	}
	if known, ok := d.expansions[idOf(schema)]; ok {
		return known
	}
	// A schema that comes back to itself finds this.
	d.expansions[idOf(schema)] = &expansion{failure: change.ReasonReferenceLoop}

	e := &expansion{schema: schema, ways: []conjunction{{nodes: place{n}}}}
	if target, ok := d.follow(n); ok {
		e.require(d.expand(target, work), work)
	}
	for i := range as[[]any](schema["allOf"]) {
		e.require(d.expand(n.child("allOf", strconv.Itoa(i)), work), work)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if len(as[[]any](schema[keyword])) > 0 {
			e.require(d.expandBranches(n, keyword, work), work)
		}
	}
	for _, condition := range conditionsOf(n) {
		if d.expand(condition, work).failure == change.ReasonReferenceLoop {
			e.failWith(change.ReasonReferenceLoop)
		}
	}
	if d.IsOpenAPI && schema["nullable"] == true && e.failure == "" {
		e.ways = append(e.ways, conjunction{
			nodes:   place{{schema: nullSchema, path: n.path}},
			choices: []choice{{holder: n, keyword: "nullable"}},
		})
	}
	d.expansions[idOf(schema)] = e
	return e
}

func (d *Document) expandBranches(n node, keyword string, work *int) *expansion {
	all := new(expansion)
	for i := range as[[]any](n.keywords()[keyword]) {
		chosen := choice{holder: n, keyword: keyword, index: i}
		branch := d.expand(chosen.branch(), work)
		all.failWith(branch.failure)
		if len(all.ways) > maxVariants {
			all.failWith(change.ReasonSchemaAnalysisLimitReached)
		}
		if all.failure != "" {
			continue
		}
		for _, way := range branch.ways {
			all.ways = append(all.ways, conjunction{nodes: way.nodes, choices: slices.Concat([]choice{chosen}, way.choices)})
		}
	}
	return all
}

// conditionsOf returns the subschemas that apply to the same value as a schema does, and that are
// not multiplied out.
func conditionsOf(n node) []node {
	var conditions []node
	for _, keyword := range []string{"not", "if", "then", "else"} {
		if n.keywords()[keyword] != nil {
			conditions = append(conditions, n.child(keyword))
		}
	}
	for _, keyword := range []string{"dependentSchemas", "dependencies"} {
		for _, name := range sortedNames(as[object](n.keywords()[keyword])) {
			conditions = append(conditions, n.child(keyword, name))
		}
	}
	return conditions
}

func sortedNames[V any](members map[string]V) []string {
	return change.Names(members, nil)
}
