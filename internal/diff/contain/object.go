package contain

import (
	"maps"
	"slices"
)

// An objectSearch is the theory of objects. It builds an object member by member.
//
// Each positive literal demands a member, and each negative one limits what a member may be. The
// search has three stages:
//
//  1. It adds the members that are demanded by name.
//  2. It assigns each other demand to some member, old or new, and backtracks over that choice.
//  3. It adds members until the object is large enough, and finds a value for each.
type objectSearch struct {
	*solver
	size sizeRange

	// byName has what a member of each name must satisfy, if it is present.
	byName map[string][]*formula
	// forbidden has the opSomeMember atoms that no member may satisfy.
	forbidden []*formula
	// nameTests has every formula that some literal applies to a name.
	nameTests []*formula

	// members is the object so far. It has the formula that each member's value must satisfy.
	members map[string]*formula
}

func (s *solver) solveObject(literals []*formula) (any, Answer) {
	o := &objectSearch{
		solver:  s,
		size:    allowedSizes(literals),
		byName:  map[string][]*formula{},
		members: map[string]*formula{},
	}
	var required []string
	var demands []*formula
	for _, literal := range literals {
		atom, positive := literal.split()
		switch {
		case atom.op == opMember && positive:
			required = append(required, atom.text)
			o.byName[atom.text] = append(o.byName[atom.text], atom.args[0])
		case atom.op == opMember:
			o.byName[atom.text] = append(o.byName[atom.text], s.not(atom.args[0]))
		case atom.op == opSomeMember && positive:
			demands = append(demands, atom)
			o.nameTests = append(o.nameTests, atom.args[1])
		case atom.op == opSomeMember:
			o.forbidden = append(o.forbidden, atom)
			o.nameTests = append(o.nameTests, atom.args[1])
		}
	}

	undecidedBefore := s.undecidedCount
	var model any
	answer := None
	if o.addRequired(required) {
		model, answer = o.assignDemands(demands)
	}

	// A refutation is no proof if a test of a name may have been guessed.
	if answer == None && s.undecidedCount != undecidedBefore && len(o.nameTests) > 0 {
		return nil, Unknown
	}
	return model, answer
}

// addRequired adds the members that are demanded by name. It reports false if that is impossible.
func (o *objectSearch) addRequired(names []string) bool {
	// The last literals are those in which two schemas differ, so they are the likeliest to fail.
	for _, name := range slices.Backward(names) {
		if o.hasAdded(name) {
			continue
		}
		o.members[name] = o.valueFormula(name)
		_, answer := o.solve(o.members[name])
		if answer == None {
			return false
		}
	}
	return !o.size.isEmpty() && len(o.members) <= o.size.max
}

func (o *objectSearch) hasAdded(name string) bool {
	return o.members[name] != nil
}

// valueFormula returns what the value of a member of this name must satisfy.
func (o *objectSearch) valueFormula(name string) *formula {
	if o.hasAdded(name) {
		return o.members[name]
	}
	conjuncts := slices.Clone(o.byName[name])
	for _, atom := range o.forbidden {
		if o.evaluate(atom.args[1], name) {
			conjuncts = append(conjuncts, o.not(atom.args[0]))
		}
	}
	return o.and(conjuncts...)
}

// assignDemands finds a member to satisfy each of some opSomeMember atoms, and then completes the
// object. It leaves the members as it found them.
func (o *objectSearch) assignDemands(demands []*formula) (any, Answer) {
	o.enter()
	defer o.leave()

	if len(demands) == 0 {
		return o.complete()
	}
	wantedValue := demands[0].args[0]
	wantedName := demands[0].args[1]

	var model any
	answer := o.tryNames(wantedName, func(name string) Answer {
		previous, existed := o.members[name]
		narrowed := o.and(o.valueFormula(name), wantedValue)
		_, answer := o.solve(narrowed)
		noRoom := !existed && len(o.members) == o.size.max
		if answer == None || noRoom {
			return None
		}

		o.members[name] = narrowed
		model, answer = o.assignDemands(demands[1:])
		if existed {
			o.members[name] = previous
		} else {
			delete(o.members, name)
		}
		return answer
	})
	return model, answer
}

// tryNames calls try with names that satisfy a formula, until it answers [Found].
//
// There are endless names, but few need trying. First come those that a literal mentions or that
// the object has. Any other name matters only by which of the name tests it passes, so one name
// stands for each such equivalence class.
func (o *objectSearch) tryNames(wanted *formula, try func(name string) Answer) Answer {
	o.spend(len(o.byName) + len(o.members))
	mentioned := slices.AppendSeq(slices.Collect(maps.Keys(o.byName)), maps.Keys(o.members))
	slices.Sort(mentioned)

	answer := None
	for _, name := range slices.Compact(slices.Clone(mentioned)) {
		if !o.evaluate(wanted, name) {
			continue
		}
		answer = answer.or(try(name))
		if answer == Found {
			return Found
		}
	}

	untried := o.and(o.isType(stringType), wanted, o.not(o.stringEnum(mentioned)))
	for {
		model, nameAnswer := o.solve(untried)
		if nameAnswer != Found {
			return answer.or(nameAnswer)
		}
		name := model.(string)
		answer = answer.or(try(name))
		if answer == Found {
			return Found
		}
		untried = o.and(untried, o.not(o.equivalenceClass(name)))
	}
}

// equivalenceClass returns a formula for the names that pass the same name tests as one name.
func (o *objectSearch) equivalenceClass(name string) *formula {
	outcomes := slices.Clone(o.nameTests)
	for i, test := range outcomes {
		if !o.evaluate(test, name) {
			outcomes[i] = o.not(test)
		}
	}
	return o.and(outcomes...)
}

// complete adds members until the object has its least size, and gives every member a value. It
// leaves the members as it found them.
func (o *objectSearch) complete() (any, Answer) {
	saved := maps.Clone(o.members)
	defer func() { o.members = saved }()

	// These members do not affect each other, so the first that can be added will do.
	for len(o.members) < o.size.min {
		answer := o.tryNames(o.always, o.addFiller)
		if answer != Found {
			return nil, answer
		}
	}

	object := map[string]any{}
	for _, name := range sortedKeys(o.members) {
		value, answer := o.solve(o.members[name])
		if answer != Found {
			return nil, answer
		}
		object[name] = value
	}
	return object, Found
}

// addFiller adds a member that no literal demands, if the name is free and can have a value.
func (o *objectSearch) addFiller(name string) Answer {
	if o.hasAdded(name) {
		return None
	}
	_, answer := o.solve(o.valueFormula(name))
	if answer == Found {
		o.members[name] = o.valueFormula(name)
	}
	return answer
}
