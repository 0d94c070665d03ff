package contain

import (
	"maps"
	"slices"
)

// An objectSearch builds an object member by member. The positive facts each
// demand a member, and the negative ones limit what any member may be.
type objectSearch struct {
	*solver
	size    span
	named   map[string][]*formula // what a member of that name must fit
	bans    []*formula            // no member may be like these
	tests   []*formula            // all that is asked of a name
	members map[string]*formula
}

func (s *solver) solveObject(facts []*formula) (any, Answer) {
	o := &objectSearch{solver: s, size: sizes(facts), named: map[string][]*formula{}, members: map[string]*formula{}}
	var required []string
	var demands []*formula
	for _, f := range facts {
		switch atom, positive := f.positive(); {
		case atom.op == opHas && positive:
			o.named[atom.text], required = append(o.named[atom.text], atom.args[0]), append(required, atom.text)
		case atom.op == opHas:
			o.named[atom.text] = append(o.named[atom.text], s.not(atom.args[0]))
		case atom.op == opSome && positive:
			demands, o.tests = append(demands, atom), append(o.tests, atom.args[1])
		case atom.op == opSome:
			o.bans, o.tests = append(o.bans, atom), append(o.tests, atom.args[1])
		}
	}
	before := s.doubts
	value, answer := o.require(required, demands)
	if answer == None && s.doubts != before && len(o.tests) > 0 {
		return nil, Unknown // a name may have been misjudged
	}
	return value, answer
}

func (o *objectSearch) require(names []string, demands []*formula) (any, Answer) {
	// The last facts are those that differ between two schemas, so the likeliest to fail.
	for _, name := range slices.Backward(names) {
		if o.members[name] != nil {
			continue
		}
		o.members[name] = o.member(name)
		if _, answer := o.solve(o.members[name]); answer == None {
			return nil, None
		}
	}
	if o.size.least > o.size.most || len(o.members) > o.size.most {
		return nil, None
	}
	return o.meet(demands)
}

// member returns what a member of this name must fit.
func (o *objectSearch) member(name string) *formula {
	if f := o.members[name]; f != nil {
		return f
	}
	parts := slices.Clone(o.named[name])
	for _, ban := range o.bans {
		if o.holds(ban.args[1], name) {
			parts = append(parts, o.not(ban.args[0]))
		}
	}
	return o.and(parts...)
}

// meet gives each demand to some member, old or new.
func (o *objectSearch) meet(demands []*formula) (any, Answer) {
	defer o.descend()()
	if len(demands) == 0 {
		return o.finish()
	}
	var value any
	answer := o.eachName(demands[0].args[1], func(name string) (a Answer) {
		previous, f := o.members[name], o.and(o.member(name), demands[0].args[0])
		if _, a = o.solve(f); a == None || previous == nil && len(o.members) == o.size.most {
			return None
		}
		o.members[name] = f
		value, a = o.meet(demands[1:])
		if o.members[name] = previous; previous == nil {
			delete(o.members, name)
		}
		return a
	})
	return value, answer
}

// eachName tries names that fit a formula until one succeeds: each that the facts
// or the members have, and then one of every class that no test tells apart.
func (o *objectSearch) eachName(fit *formula, try func(name string) Answer) Answer {
	o.spend(len(o.named) + len(o.members))
	known := slices.AppendSeq(slices.Collect(maps.Keys(o.named)), maps.Keys(o.members))
	slices.Sort(known)
	answer := None
	for _, name := range slices.Compact(slices.Clone(known)) {
		if o.holds(fit, name) {
			if answer = either(answer, try(name)); answer == Found {
				return Found
			}
		}
	}
	for fresh := o.and(o.is(stringKind), fit, o.not(o.names(known))); ; {
		name, a := o.solve(fresh)
		if a != Found {
			return either(answer, a)
		}
		if answer = either(answer, try(name.(string))); answer == Found {
			return Found
		}
		class := slices.Clone(o.tests)
		for i, test := range class {
			if !o.holds(test, name) {
				class[i] = o.not(test)
			}
		}
		fresh = o.and(fresh, o.not(o.and(class...)))
	}
}

// finish gives the members values, and adds any that are needed for size. Those
// do not affect each other, so the first that can be added will do.
func (o *objectSearch) finish() (any, Answer) {
	saved := maps.Clone(o.members)
	defer func() { o.members = saved }()
	for len(o.members) < o.size.least {
		answer := o.eachName(o.always, func(name string) Answer {
			if o.members[name] != nil {
				return None
			}
			_, a := o.solve(o.member(name))
			if a == Found {
				o.members[name] = o.member(name)
			}
			return a
		})
		if answer != Found {
			return nil, answer
		}
	}
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(o.members)) {
		value, answer := o.solve(o.members[name])
		if answer != Found {
			return nil, answer
		}
		object[name] = value
	}
	return object, Found
}
