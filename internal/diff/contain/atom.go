package contain

// This file makes the atoms that formula.go defines, and the "for all" forms that negate them.

import (
	"math/big"
	"slices"
	"strings"
)

func (s *solver) isType(typ jsonType) *formula {
	return s.intern(formula{op: opType, typ: typ})
}

// ifType holds for values of one type that satisfy f, and for all values of other types. Most
// keywords of JSON Schema work so.
func (s *solver) ifType(typ jsonType, f *formula) *formula {
	return s.implies(s.isType(typ), f)
}

func (s *solver) minSize(typ jsonType, size int) *formula {
	if size <= 0 {
		return s.isType(typ)
	}
	return s.intern(formula{op: opMinSize, typ: typ, count: size})
}

// maxSize holds for values of other types too.
func (s *solver) maxSize(typ jsonType, size int) *formula {
	return s.not(s.minSize(typ, size+1))
}

// numberAtom makes an atom of opMinimum, opExclusiveMinimum or opMultipleOf.
func (s *solver) numberAtom(op operator, number *big.Rat) *formula {
	return s.intern(formula{op: op, typ: numberType, number: number, text: number.RatString()})
}

func (s *solver) matches(p *pattern) *formula {
	return s.intern(formula{op: opPattern, typ: stringType, pattern: p, text: p.source})
}

// internNested interns an atom about an item or a member. The atom is false if no item or member
// can satisfy it.
func (s *solver) internNested(atom formula) *formula {
	if slices.Contains(atom.args, s.never) {
		return s.never
	}
	return s.intern(atom)
}

func (s *solver) hasItemAt(index int, item *formula) *formula {
	return s.internNested(formula{op: opItemAt, typ: arrayType, index: index, args: []*formula{item}})
}

// containsItems holds for an array with at least count items, from an index on, that satisfy item.
func (s *solver) containsItems(from, count int, item *formula) *formula {
	if count == 0 || item == s.always {
		return s.minSize(arrayType, from+count)
	}
	return s.internNested(formula{op: opContains, typ: arrayType, index: from, count: count, args: []*formula{item}})
}

func (s *solver) hasMember(name string, value *formula) *formula {
	return s.internNested(formula{op: opMember, typ: objectType, text: name, args: []*formula{value}})
}

func (s *solver) hasSomeMember(name, value *formula) *formula {
	return s.internNested(formula{op: opSomeMember, typ: objectType, args: []*formula{value, name}})
}

// itemIfPresent holds unless an array has an item at index that fails item.
func (s *solver) itemIfPresent(index int, item *formula) *formula {
	return s.not(s.hasItemAt(index, s.not(item)))
}

// everyItem holds unless an array has an item, from an index on, that fails item.
func (s *solver) everyItem(from int, item *formula) *formula {
	return s.not(s.containsItems(from, 1, s.not(item)))
}

// memberIfPresent holds unless an object has a member of this name that fails value.
func (s *solver) memberIfPresent(name string, value *formula) *formula {
	return s.not(s.hasMember(name, s.not(value)))
}

// everyMember holds unless an object has a member whose name satisfies name and that fails value.
func (s *solver) everyMember(name, value *formula) *formula {
	return s.not(s.hasSomeMember(name, s.not(value)))
}

func (s *solver) enum(values ...any) *formula {
	atom := formula{op: opEnum, valueKeys: map[string]bool{}}
	for _, value := range values {
		key := s.valueKey(value)
		if !atom.valueKeys[key] {
			atom.valueKeys[key] = true
			atom.values = append(atom.values, value)
		}
	}
	if len(atom.values) == 0 {
		return s.never
	}
	atom.text = strings.Join(sortedKeys(atom.valueKeys), ",")
	return s.intern(atom)
}

func (s *solver) stringEnum(texts []string) *formula {
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return s.enum(values...)
}

// equalsByParts holds for one array or object, and says so by its size and its items or members.
// The theories of arrays and objects understand those atoms, and do not understand opEnum.
func (s *solver) equalsByParts(value any) *formula {
	var conjuncts []*formula
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			conjuncts = append(conjuncts, s.hasItemAt(i, s.enum(item)))
		}
	case map[string]any:
		for _, name := range sortedKeys(value) {
			conjuncts = append(conjuncts, s.hasMember(name, s.enum(value[name])))
		}
	}
	nothingMore := s.maxSize(typeOf(value), len(conjuncts))
	return s.and(append(conjuncts, nothingMore)...)
}
