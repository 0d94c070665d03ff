package schemadiff

// This file is about a reference that now leads to another schema. The two schemas are compared, but
// neither was edited, so their differences are reported where the reference is.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// A detour is a reference that only one side has at a place, to a schema that both documents have.
type detour struct {
	referrer node
	// targets has the paths of such schemas, on either side.
	targets [][]string
	// outer is the detour by which the referrer was reached, if there is one.
	outer *detour
}

// A detourKey leaves out the detours between the first and the last, so that a cycle comes to an end.
type detourKey struct {
	first, referrer nodeID
	refs            string
}

func referencesOf(p place) []string {
	var refs []string
	for _, n := range p {
		if ref, ok := n.keywords()["$ref"].(string); ok {
			refs = append(refs, ref)
		}
	}
	return refs
}

// withDetour returns the flow for comparing some old and current schemas, and what is within them.
func (c *Comparison) withDetour(f flow, old, current place) flow {
	found := &detour{outer: f.via}
	var refs []string
	for _, sides := range [][2]place{{current, old}, {old, current}} {
		shared := referencesOf(sides[1])
		for _, n := range sides[0] {
			ref, ok := n.keywords()["$ref"].(string)
			if !ok || slices.Contains(shared, ref) {
				continue
			}
			c.work += len(shared)
			before, _ := c.old.Resolve(ref)
			after, path := c.current.Resolve(ref)
			if before == nil || after == nil {
				continue
			}
			if refs == nil {
				found.referrer = n
			}
			refs = append(refs, ref)
			found.targets = append(found.targets, path)
		}
	}
	if refs == nil {
		return f
	}

	key := detourKey{first: found.first(), referrer: idOf(found.referrer.keywords()), refs: strings.Join(refs, " ")}
	if c.detours[key] == nil {
		c.detours[key] = found
	}
	f.via = c.detours[key]
	return f
}

// first returns the referrer of the outermost detour.
func (d *detour) first() nodeID {
	for d.outer != nil {
		d = d.outer
	}
	return idOf(d.referrer.keywords())
}

// blame returns the path of an edit as if the schemas that its detours lead to were written in their
// places, and the referrer that it is then in. It returns false if the edit was really made where it lies.
func (e *edit) blame(path []string) (moved []string, referrer node, ok bool) {
	if e.via == nil {
		return nil, node{}, false
	}
	valueIn := func(r *reading) change.Value {
		value, present := schematree.At(r.Root, path...)
		return change.Value{V: value, Present: present}
	}
	if !valueIn(e.old).Equal(valueIn(e.current)) {
		return nil, node{}, false
	}
	for d := e.via; d != nil; d = d.outer {
		for _, target := range d.targets {
			if len(path) >= len(target) && slices.Equal(path[:len(target)], target) {
				path = slices.Concat(d.referrer.path, path[len(target):])
				referrer = d.referrer
				ok = true
				break
			}
		}
	}
	return path, referrer, ok
}

// gatherDetours says which findings come of a detour. Where many references meet the same difference,
// and it breaks nothing, it makes one finding of them.
func gatherDetours(findings []Finding) []Finding {
	type key struct {
		editID
		class change.Class
	}
	var gathered []Finding
	indexes := map[key]int{}
	others := map[int]int{}
	for _, f := range findings {
		if f.difference != nil && f.Class != change.Breaking {
			k := key{editID: *f.difference, class: f.Class}
			if i, ok := indexes[k]; ok {
				gathered[i].absorb(f)
				others[i]++
				continue
			}
			indexes[k] = len(gathered)
		}
		gathered = append(gathered, f)
	}
	for i := range gathered {
		if gathered[i].difference != nil {
			gathered[i].Message += ", by a reference to another schema"
		}
		if others[i] > 0 {
			gathered[i].Message += fmt.Sprintf(", here and at %d more", others[i])
		}
	}
	return gathered
}
