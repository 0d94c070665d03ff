package contain

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/passport/passport/internal/model/change"
)

// NotYetDeclared returns a schema that refuses, at any depth, each property that
// other declares and own does not. Most objects are open, so own accepts those
// with any value, but someone who goes by own has no reason to send them.
func (c *Checker) NotYetDeclared(own, other *Schema) (s *Schema) {
	defer c.s.withinBudget(func() { s = &Schema{failure: change.ReasonSchemaAnalysisLimitReached} })
	d := &declarations{solver: c.s, done: map[string]*formula{}}
	return &Schema{formula: d.absent([]*jsonschema.Schema{own.validator}, []*jsonschema.Schema{other.validator})}
}

type declarations struct {
	*solver
	done map[string]*formula
}

// A shape is what some schemas that may apply to one value declare of its parts.
type shape struct {
	id         string
	properties map[string][]*jsonschema.Schema
	patterns   []jsonschema.Regexp
	others     []*jsonschema.Schema // the schemas of undeclared properties
	tuple      map[int][]*jsonschema.Schema
	items      []*jsonschema.Schema
}

func (d *declarations) shapeOf(schemas []*jsonschema.Schema) shape {
	sh := shape{properties: map[string][]*jsonschema.Schema{}, tuple: map[int][]*jsonschema.Schema{}}
	seen := map[*jsonschema.Schema]bool{nil: true}
	var ids []string
	for queue := slices.Clone(schemas); len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if d.spend(1); seen[s] {
			continue
		}
		seen[s], ids = true, append(ids, s.Location)
		queue = append(append(append(append(queue, s.Ref, s.RecursiveRef, s.Then, s.Else), s.AllOf...), s.AnyOf...), s.OneOf...)
		if s.DynamicRef != nil {
			queue = append(queue, s.DynamicRef.Ref)
		}
		for _, dep := range dependenciesOf(s) {
			sub, _ := dep.needs.(*jsonschema.Schema)
			queue = append(queue, sub)
		}
		d.spend(len(s.Properties) + len(s.Required))
		for name, sub := range s.Properties {
			sh.properties[name] = append(sh.properties[name], sub)
		}
		for _, name := range s.Required {
			sh.properties[name] = append(sh.properties[name], nil)
		}
		sh.patterns = append(sh.patterns, patternsOf(s)...)
		if others, ok := s.AdditionalProperties.(*jsonschema.Schema); ok && constrains(others) {
			sh.others = append(sh.others, others)
		}
		prefix, rest := itemsOf(s)
		for i, sub := range prefix {
			sh.tuple[i] = append(sh.tuple[i], sub)
		}
		if sub, ok := rest.(*jsonschema.Schema); ok {
			sh.items = append(sh.items, sub)
		}
	}
	slices.Sort(ids)
	sh.id = fmt.Sprint(ids)
	return sh
}

// constrains tells the schema of a map's values from a way of writing "open".
func constrains(s *jsonschema.Schema) bool {
	return s.Types != nil || s.Ref != nil || s.Enum != nil || s.Const != nil || s.AnyOf != nil || s.OneOf != nil || s.AllOf != nil || s.Properties != nil
}

func (d *declarations) absent(ownSchemas, otherSchemas []*jsonschema.Schema) *formula {
	defer d.descend()()
	if len(ownSchemas) == 0 || len(otherSchemas) == 0 {
		return d.always
	}
	own, other := d.shapeOf(ownSchemas), d.shapeOf(otherSchemas)
	key := own.id + other.id
	if f := d.done[key]; f != nil {
		return f
	}
	self := d.intern(formula{op: opRef, text: strconv.Itoa(len(d.formulas))})
	d.done[key] = self

	var parts []*formula
	for _, name := range slices.Sorted(maps.Keys(other.properties)) {
		allowed := d.never
		if declared := own.properties[name]; declared != nil {
			allowed = d.absent(declared, other.properties[name])
		} else if own.others != nil || slices.ContainsFunc(own.patterns, func(p jsonschema.Regexp) bool { return p.MatchString(name) }) {
			continue
		}
		parts = append(parts, d.not(d.has(name, d.not(allowed))))
	}
	undeclared := d.not(d.names(slices.Sorted(maps.Keys(own.properties))))
	parts = append(parts, d.not(d.some(undeclared, d.not(d.absent(own.others, other.others)))))
	for i := range len(own.tuple) {
		parts = append(parts, d.not(d.at(i, d.not(d.absent(own.tuple[i], other.tuple[i])))))
	}
	parts = append(parts, d.not(d.count(len(own.tuple), 1, d.not(d.absent(own.items, other.items)))))
	f := d.and(parts...)
	d.done[key], self.args = f, []*formula{f}
	return f
}
