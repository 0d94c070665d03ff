package schemadiff

import (
	"slices"

	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// A Comparison compares the messages of two documents. What several messages share is compared once.
type Comparison struct {
	*Judge
	old, current *Document

	// wholly compares values, and byConstraints compares schemas without their text.
	wholly, byConstraints *sameness

	readings map[string]sides // by the keyword that they omit
	messages []message
	vertices map[vertexKey]*vertex
	detours  map[detourKey]*detour
	// pending has the pairs that are yet to be compared.
	pending []func()
	edits   []*edit

	texts   textLedger
	checker *contain.Checker
	// work counts the values that were looked at.
	work int
}

// A Message is the old and the current schema of something that is sent.
type Message struct {
	Old, Current any
	// Path is where the schemas stand. The path of a change within them begins with it.
	Path      []string
	Direction change.Direction
	// IsRequest and IsResponse leave out the properties that OpenAPI says such a message lacks.
	IsRequest, IsResponse bool
	// IsArguments marks a list of parameters, to which no caller adds any of its own.
	IsArguments bool
	Carrier     Carrier
}

// omitted returns the keyword that marks a property as no part of the message, or "".
func (m Message) omitted() string {
	switch {
	case m.IsRequest:
		return readOnly
	case m.IsResponse:
		return writeOnly
	}
	return ""
}

// A message is a [Message] that has been added.
type message struct {
	flow
	old, current place
}

// The sides of a comparison are both documents, as they are read for one kind of message.
type sides struct {
	old, current *reading
}

// A flow is a way in which a schema is used.
type flow struct {
	sides
	direction change.Direction
	carrier   Carrier
	// via is the innermost detour on the way here, or nil.
	via *detour
}

func (f flow) senderAndReceiver() (sender, receiver *reading) {
	return inRoles(f.direction, f.old, f.current)
}

// A vertex is a pair of places or a pair of variants. The edges between vertices lead back from a
// part of a message to the message.
type vertex struct {
	parents []edge
	// messages has the index of each message that begins here.
	messages []int
	// reach caches [Comparison.messagesReaching].
	reach []int
}

type vertexKey struct {
	flow
	old, current string
	isVariant    bool
}

type edge struct {
	parent *vertex
	// embed turns a schema of failing values at the child into one of failing values at the parent.
	// With byDeclaration, an object does not take a member that it only tolerates, and its sibling declares.
	embed func(failing any, byDeclaration bool) any
	// mayAbsorb reports whether the receiver has another variant, which may take what fails at the child.
	mayAbsorb func() bool
	// alsoDeclares reports whether another current variant declares a property.
	alsoDeclares func(name string) bool
}

// Compare begins a comparison of the schemas in two documents.
func (j *Judge) Compare(old, current *Document) *Comparison {
	old.prepare()
	current.prepare()
	c := &Comparison{
		Judge:    j,
		old:      old,
		current:  current,
		readings: map[string]sides{},
		vertices: map[vertexKey]*vertex{},
		detours:  map[detourKey]*detour{},
		texts:    textLedger{reported: map[string]bool{}, edited: map[nodeID]bool{}, comparedWhole: map[nodeID]bool{}},
	}
	c.wholly = &sameness{old: old, current: current, equal: c.equalValues, changed: map[string]bool{}}
	c.byConstraints = &sameness{old: old, current: current, equal: c.equalConstraints, changed: map[string]bool{}}
	return c
}

// Restart forgets the messages and their edits. It keeps the account of text and of work.
func (c *Comparison) Restart() {
	c.messages = nil
	c.edits = nil
	c.vertices = map[vertexKey]*vertex{}
}

// Add adds a message. Messages are numbered from 0, in the order in which they are added.
func (c *Comparison) Add(m Message) {
	f := flow{sides: c.sidesFor(m), direction: m.Direction, carrier: m.Carrier}
	old := place{{schema: m.Old, path: m.Path}}
	current := place{{schema: m.Current, path: m.Path}}
	if m.IsArguments {
		for _, v := range slices.Concat(f.old.shapeOf(c.old.placeOf(old...)).variants, f.current.shapeOf(c.current.placeOf(current...)).variants) {
			v.isArguments = true
			v.isText = m.Carrier == AsText
		}
	}
	if root := c.visitPlaces(f, old, current); root != nil {
		root.messages = append(root.messages, len(c.messages))
	}
	c.messages = append(c.messages, message{flow: f, old: old, current: current})
}

func (c *Comparison) sidesFor(m Message) sides {
	omit := m.omitted()
	if known, ok := c.readings[omit]; ok {
		return known
	}
	sharedLinks := map[linkKey]*contain.Link{}
	read := func(d *Document) *reading {
		return &reading{
			Document:    d,
			omit:        omit,
			strict:      c.Strict,
			work:        &c.work,
			shapes:      map[string]*shape{},
			links:       map[linkKey]*contain.Link{},
			sharedLinks: sharedLinks,
			isShared: func(ref string) bool {
				return c.old.unreadable == c.current.unreadable && !c.byConstraints.hasChanged(ref)
			},
		}
	}
	c.readings[omit] = sides{old: read(c.old), current: read(c.current)}
	return c.readings[omit]
}

// walk compares all that is pending, and all that it leads to.
func (c *Comparison) walk() {
	for ; len(c.pending) > 0; c.pending = c.pending[1:] {
		c.pending[0]()
	}
}

// visit returns the vertex of a key. The first visit queues a call of compare.
func (c *Comparison) visit(key vertexKey, compare func(*vertex)) *vertex {
	v := c.vertices[key]
	if v == nil {
		c.work += workPerVertex
		v = new(vertex)
		c.vertices[key] = v
		c.pending = append(c.pending, func() { compare(v) })
	}
	return v
}

// visitPlaces returns the vertex of two places, or nil if they are the same.
func (c *Comparison) visitPlaces(f flow, old, current place) *vertex {
	// A reference that both sides have ends any detour, so that all who refer to a schema meet at it.
	refs := referencesOf(old)
	if len(refs) == len(old) && len(refs) == len(current) && slices.Equal(refs, referencesOf(current)) {
		f.via = nil
	}
	f = c.withDetour(f, old, current)
	old = c.old.placeOf(old...)
	current = c.current.placeOf(current...)

	key := vertexKey{flow: f, old: old.key(), current: current.key()}
	if c.vertices[key] == nil && c.old.unreadable == c.current.unreadable && c.Same(old.schemas(), current.schemas()) {
		return nil
	}
	return c.visit(key, func(at *vertex) {
		p := &placePair{Comparison: c, flow: f, at: at, oldPlace: old, currentPlace: current}
		p.compare()
	})
}

// A placePair is the state of comparing two places.
type placePair struct {
	*Comparison
	flow
	at                     *vertex
	oldPlace, currentPlace place
	oldShape, currentShape *shape
}

func (p *placePair) compare() {
	p.oldShape = p.flow.old.shapeOf(p.oldPlace)
	p.currentShape = p.flow.current.shapeOf(p.currentPlace)
	if p.oldShape.failure != "" || p.currentShape.failure != "" || p.work > maxWork {
		p.compareAsWholes()
		return
	}

	if p.compareEmptyUnions() || p.compareValueLists() {
		return
	}

	paired := p.pair(p.oldShape.variants, p.currentShape.variants)
	p.compareTexts(paired.pairs)
	p.compareAlternatives(paired)
	for _, pair := range paired.pairs {
		f := p.withDetour(p.flow, pair.old.nodes, pair.current.nodes)
		key := vertexKey{flow: f, old: pair.old.key(), current: pair.current.key(), isVariant: true}
		child := p.visit(key, func(at *vertex) {
			v := &variantComparer{Comparison: p.Comparison, flow: f, at: at, variantPair: pair}
			v.compare()
		})
		child.parents = append(child.parents, p.edgeFrom(pair))
	}
}

// compareAsWholes compares places whose variants are not known.
func (p *placePair) compareAsWholes() {
	sameDialect := p.flow.old.unreadable == p.flow.current.unreadable
	if sameDialect && p.byConstraints.same(p.oldPlace.schemas(), p.currentPlace.schemas()) {
		return
	}
	sender, receiver := p.senderAndReceiver()
	sent, received := inRoles(p.direction, p.oldPlace, p.currentPlace)
	e := &edit{flow: p.flow, at: p.at, brings: p.currentPlace}
	e.failing = func() any { return allOf(sender.sends(sent), not(receiver.accepts(received))) }
	e.holder = slices.Concat(p.currentPlace, p.oldPlace)[0]
	p.markEditedWithin(p.currentPlace)

	for _, failure := range []change.Reason{p.oldShape.failure, p.currentShape.failure} {
		if failure == change.ReasonReferenceLoop || failure == change.ReasonUnsupportedSchemaDialect {
			e.undecided = failure
		}
	}
	p.add(e)
}

// rivals returns the receiver's variants that may take a value of one of the sender's.
func (p *placePair) rivals(sent *variant) []*variant {
	_, received := inRoles(p.direction, p.oldShape, p.currentShape)
	return slices.DeleteFunc(slices.Clone(received.variants), func(other *variant) bool {
		old, current := inRoles(p.direction, sent, other) // Taking the roles twice undoes them.
		return p.areDisjoint(old, current)
	})
}

// refusedBy returns the schema of the values that none of some of the receiver's variants takes.
func (p *placePair) refusedBy(variants []*variant) any {
	_, receiver := p.senderAndReceiver()
	var schemas []any
	for _, v := range variants {
		schemas = append(schemas, receiver.acceptsVariant(v))
	}
	return not(anyOf(schemas...))
}

// unknownTo is like [placePair.refusedBy], but a variant does not take an object that has a member which
// the owner declares and it does not. A map or a free-form object is meant for any member, and does.
func (p *placePair) unknownTo(variants []*variant, owner *variant) any {
	_, receiver := p.senderAndReceiver()
	var schemas []any
	for _, v := range variants {
		unknown := object{}
		for name := range owner.properties {
			if len(v.properties) > 0 && !v.isMap() && v.properties[name] == nil {
				unknown[name] = false
			}
		}
		schemas = append(schemas, allOf(receiver.acceptsVariant(v), object{"properties": unknown}))
	}
	return not(anyOf(schemas...))
}

func (p *placePair) edgeFrom(pair variantPair) edge {
	sent, received := inRoles(p.direction, pair.old, pair.current)
	others := func() []*variant {
		return slices.DeleteFunc(p.rivals(sent), func(v *variant) bool { return v == received })
	}
	return edge{
		parent:    p.at,
		mayAbsorb: func() bool { return len(others()) > 0 },
		embed: func(failing any, byDeclaration bool) any {
			switch {
			case len(others()) == 0:
				return failing
			case byDeclaration:
				return allOf(failing, p.unknownTo(others(), received))
			}
			return allOf(failing, p.refusedBy(others()))
		},
		alsoDeclares: func(name string) bool {
			return slices.ContainsFunc(p.currentShape.variants, func(v *variant) bool {
				return v.properties[name] != nil && len(p.differingTags(pair.old, v)) == 0
			})
		},
	}
}

func (c *Comparison) add(e *edit) {
	c.edits = append(c.edits, e)
}
