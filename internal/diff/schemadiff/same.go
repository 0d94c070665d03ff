package schemadiff

import (
	"slices"

	"github.com/passport/passport/internal/base/schematree"
)

// A sameness decides whether a value of the old document equals one of the current document, together
// with all that the two refer to.
type sameness struct {
	old, current *Document
	// equal compares two values alone. It calls refer with each reference that both have.
	equal func(old, current any, refer func(ref string)) bool
	// changed has, for each reference that was met, whether it leads in any number of steps to a
	// difference.
	changed map[string]bool
}

func (s *sameness) same(old, current any) bool {
	var refs []string
	if !s.equal(old, current, func(ref string) { refs = append(refs, ref) }) {
		return false
	}
	return !slices.ContainsFunc(refs, s.hasChanged)
}

// hasChanged settles a reference, and all that it leads to. References may form cycles, so it first
// compares each target alone, and then carries each difference back to what refers to it.
func (s *sameness) hasChanged(start string) bool {
	if changed, settled := s.changed[start]; settled {
		return changed
	}
	referrers := map[string][]string{}
	var differing []string
	s.changed[start] = false
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		referrer := queue[0]
		old, _ := s.old.Resolve(referrer)
		current, _ := s.current.Resolve(referrer)
		isEqual := s.equal(old, current, func(ref string) {
			referrers[ref] = append(referrers[ref], referrer)
			changed, wasMet := s.changed[ref]
			if changed {
				differing = append(differing, referrer)
			}
			if !wasMet {
				s.changed[ref] = false
				queue = append(queue, ref)
			}
		})
		if !isEqual {
			differing = append(differing, referrer)
		}
	}
	for ; len(differing) > 0; differing = differing[1:] {
		if !s.changed[differing[0]] {
			s.changed[differing[0]] = true
			differing = append(differing, referrers[differing[0]]...)
		}
	}
	return s.changed[start]
}

// Same reports whether two values of any kind are equal, and so is all that they refer to.
func (c *Comparison) Same(old, current any) bool {
	return c.wholly.same(old, current)
}

// equalValues counts its work, and does not stop at a difference within an object. If it did, the
// point at which a budget runs out would depend on the order of a map.
func (c *Comparison) equalValues(old, current any, refer func(string)) bool {
	c.work++
	switch old := old.(type) {
	case object:
		members, isObject := current.(object)
		if !isObject {
			return false
		}
		equal := len(old) == len(members)
		for name, member := range old {
			other, present := members[name]
			if !c.equalValues(member, other, refer) || !present {
				equal = false
			}
		}
		return equal && referEqually(old, refer)
	case []any:
		items, isList := current.([]any)
		return isList && slices.EqualFunc(old, items, func(a, b any) bool { return c.equalValues(a, b, refer) })
	}
	return old == current
}

// referEqually passes on the reference of a schema that both sides have. It reports false for a
// dynamic reference, whose target is not known.
func referEqually(schema object, refer func(string)) bool {
	if ref, ok := schema["$ref"].(string); ok {
		refer(ref)
	}
	_, isDynamic := schema["$dynamicRef"].(string)
	_, isRecursive := schema["$recursiveRef"].(string)
	return !isDynamic && !isRecursive
}

// equalConstraints is like equalValues, for two schemas or lists of schemas without their text.
func (c *Comparison) equalConstraints(old, current any, refer func(string)) bool {
	if list, isList := old.([]any); isList {
		other, isList := current.([]any)
		return isList && slices.EqualFunc(list, other, func(a, b any) bool { return c.equalConstraints(a, b, refer) })
	}
	oldSchema, wasObject := old.(object)
	currentSchema, isObject := current.(object)
	if !wasObject || !isObject {
		return c.equalValues(old, current, refer)
	}

	equal := true
	for keyword := range currentSchema {
		if _, had := oldSchema[keyword]; !had && c.constrains(keyword) {
			equal = false
		}
	}
	for keyword, value := range oldSchema {
		other, has := currentSchema[keyword]
		if c.constrains(keyword) && (!has || !c.equalKeyword(keyword, value, other, refer)) {
			equal = false
		}
	}
	return equal && referEqually(oldSchema, refer)
}

// constrains reports whether a keyword bears on which messages are valid.
func (c *Comparison) constrains(keyword string) bool {
	if keyword == readOnly || keyword == writeOnly {
		return c.current.IsOpenAPI
	}
	return !c.current.isText(keyword) && !isStructural(keyword)
}

func (c *Comparison) equalKeyword(keyword string, old, current any, refer func(string)) bool {
	role := schematree.RoleOf(keyword)
	oldByName, wasObject := old.(object)
	currentByName, isObject := current.(object)
	switch {
	case role == schematree.Applicator:
		return c.equalConstraints(old, current, refer)
	case role != schematree.Named || !wasObject || !isObject:
		return c.equalValues(old, current, func(string) {})
	}
	equal := len(oldByName) == len(currentByName)
	for name, schema := range oldByName {
		if !c.equalConstraints(schema, currentByName[name], refer) {
			equal = false
		}
	}
	return equal
}
