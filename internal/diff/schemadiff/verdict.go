package schemadiff

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// maxMessagesTried is how many messages are searched for an example of one edit.
const maxMessagesTried = 4

// A Finding is one edit, and what it means for the messages that it reaches. Its change lacks a code
// and an entity.
type Finding struct {
	change.Change
	// Messages has the numbers of the messages for which the class holds. An example is of the first.
	Messages []int
	// Location is the path of the change, token by token.
	Location []string
	// Property is the name that "properties" or "required" gains or loses, and CameOrWent tells whether
	// the property itself does.
	Property   string
	CameOrWent bool

	// difference is set if the finding lies at a reference that now leads to another schema. It is the
	// same for all the references that meet the same difference between two schemas.
	difference *editID
}

// Findings compares the messages that were added. The findings are in the order of their paths.
func (c *Comparison) Findings() []Finding {
	c.walk()

	var findings []Finding
	indexes := map[editID][]int{}
	for _, e := range c.edits {
		finding, isReported := c.judge(e)
		if !isReported {
			continue
		}
		var owner node
		finding.Location, owner = e.location()
		finding.Property = e.name
		finding.CameOrWent = e.cameOrWent || e.keyword == "properties" && e.name != ""
		if idOf(owner.keywords()) != idOf(e.holder.keywords()) {
			difference := e.idAt(e.ownPath(), e.holder)
			finding.difference = &difference
		}
		c.texts.edited[idOf(owner.keywords())] = true
		id := e.id()
		isAbsorbed := slices.ContainsFunc(indexes[id], func(i int) bool { return findings[i].absorb(finding) })
		if !isAbsorbed {
			indexes[id] = append(indexes[id], len(findings))
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Path, b.Path) })
	return gatherDetours(findings)
}

// absorb merges in the finding of the same edit at another vertex, of which the higher class counts. It
// refuses a break in the other direction, which has an example of its own.
func (f *Finding) absorb(other Finding) bool {
	isUnreviewed := f.Unreviewed || other.Unreviewed
	newText := f.NewText
	if len(other.NewText) > len(newText) {
		newText = other.NewText
	}
	switch {
	case f.Class == change.Breaking && other.Class == change.Breaking && f.Direction != other.Direction:
		return false
	case f.Class == other.Class:
		first := f.Messages[0]
		rest := slices.DeleteFunc(slices.Concat(f.Messages, other.Messages), func(m int) bool { return m == first })
		slices.Sort(rest)
		f.Messages = slices.Concat([]int{first}, slices.Compact(rest))
	case other.Class.AtLeast(f.Class):
		*f = other
	}
	f.Unreviewed = isUnreviewed
	f.NewText = newText
	return true
}

func (c *Comparison) judge(e *edit) (finding Finding, isReported bool) {
	if e.isText {
		return Finding{Change: c.textChange(e), Messages: c.messagesReaching(e.at)}, true
	}
	result, messages := c.search(e)
	if e.isOverlap && (result.Answer == contain.None || result.Answer == contain.Unknown && !c.Strict) {
		return Finding{}, false
	}
	if len(messages) == 0 {
		messages = c.messagesReaching(e.at)
	}
	finding = Finding{Change: e.asChange(result), Messages: messages}
	c.markNewText(e, &finding.Change)
	return finding, true
}

// search looks for a whole message that fails because of an edit. Unless it proves that there is none,
// it also returns the messages that may fail.
func (c *Comparison) search(e *edit) (contain.Result, []int) {
	switch {
	case e.undecided != "":
		return contain.Result{Answer: contain.Unknown, Reason: e.undecided}, nil
	case e.failing == nil:
		return contain.Result{Answer: contain.None}, nil
	case c.IsOverBudget():
		return contain.Result{Answer: contain.Unknown, Reason: change.ReasonSchemaAnalysisLimitReached}, nil
	}
	failing := &contain.Link{Schema: e.failing}
	local := c.find(failing)
	if local.Answer == contain.Found && e.readers != nil {
		local = c.refusedAsText(e, failing)
		if local.Answer != contain.Found {
			return local, nil
		}
		refused := object{"const": local.Example}
		failing = &contain.Link{Schema: func() any { return allOf(e.failing(), refused) }}
	}

	if local.Answer != contain.None {
		result, messages := c.searchMessages(e, failing, local)
		if result.Answer != contain.None {
			return result, messages
		}
	}
	if e.failingByDeclaration != nil {
		failing = &contain.Link{Schema: e.failingByDeclaration}
		local = c.find(failing)
	}
	if local.Answer != contain.Found || c.Strict || e.isOverlap {
		return contain.Result{Answer: contain.None}, nil
	}
	return c.searchByDeclaration(e, failing)
}

// searchByDeclaration is for failing values that are no break, since other alternatives take them. If
// those take one only because they ignore its members, the receiver still cannot use it as it did.
func (c *Comparison) searchByDeclaration(e *edit, failing any) (contain.Result, []int) {
	routes := c.routesFrom(e.at, failing, true)
	for i, r := range routes[:min(len(routes), maxMessagesTried)] {
		if c.find(r.failing).Answer == contain.Found {
			return contain.Result{Answer: contain.Unknown, Reason: change.ReasonTakenByOpenAlternative}, messagesOf(routes[i:])
		}
	}
	return contain.Result{Answer: contain.None}, nil
}

// searchMessages goes on from the result of a search for failing values at an edit's own vertex.
func (c *Comparison) searchMessages(e *edit, failing any, local contain.Result) (contain.Result, []int) {
	routes := c.routesFrom(e.at, failing, false)
	if len(routes) == 0 {
		return contain.Result{Answer: contain.None}, nil
	}

	result := local
	if local.Answer == contain.Found {
		result, routes = c.firstExample(routes, e.isOverlap)
	}
	if result.Answer == contain.Found && e.unprovable != "" {
		result = contain.Result{Answer: contain.Unknown, Reason: e.unprovable}
	}
	return result, messagesOf(routes)
}

// messagesOf returns the message of the first route, and then the others in order.
func messagesOf(routes []route) []int {
	var messages []int
	for _, r := range routes {
		messages = append(messages, r.message)
	}
	if len(messages) > 1 {
		slices.Sort(messages[1:])
	}
	return messages
}

// A route is a message, with the schema of those of its values that fail because of some edit.
type route struct {
	message int
	failing any
}

// routesFrom returns the messages in which failing values at a vertex may fail, the nearest first. It
// does not go on past a place at which the receiver takes those values in another variant.
func (c *Comparison) routesFrom(start *vertex, failing any, byDeclaration bool) []route {
	var routes []route
	failingAt := map[*vertex]any{start: failing}
	for queue := []*vertex{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		inner := failingAt[at]
		for _, m := range at.messages {
			routes = append(routes, route{message: m, failing: inner})
		}
		for _, up := range at.parents {
			c.work++
			if failingAt[up.parent] != nil {
				continue
			}
			outer := &contain.Link{Schema: func() any { return up.embed(inner, byDeclaration) }}
			if up.mayAbsorb != nil && up.mayAbsorb() && c.find(outer).Answer == contain.None {
				continue
			}
			failingAt[up.parent] = outer
			queue = append(queue, up.parent)
		}
	}
	return routes
}

// messagesReaching returns the numbers of all the messages that lead to a vertex, in order.
func (c *Comparison) messagesReaching(start *vertex) []int {
	if start.reach != nil {
		return start.reach
	}
	seen := map[*vertex]bool{start: true}
	for queue := []*vertex{start}; len(queue) > 0; queue = queue[1:] {
		start.reach = append(start.reach, queue[0].messages...)
		if c.IsOverBudget() && len(start.reach) > 0 {
			break
		}
		for _, up := range queue[0].parents {
			c.work++
			if !seen[up.parent] {
				seen[up.parent] = true
				queue = append(queue, up.parent)
			}
		}
	}
	slices.Sort(start.reach)
	return start.reach
}

// firstExample tries some routes in turn. It returns the routes that it has not ruled out, with that
// of the example first.
func (c *Comparison) firstExample(routes []route, isOverlap bool) (contain.Result, []route) {
	undecided := contain.Result{Answer: contain.Unknown, Reason: change.ReasonNoProofOrExample}
	var open []route
	for i, r := range routes {
		if len(open) == maxMessagesTried {
			return undecided, slices.Concat(open, routes[i:])
		}
		result := c.example(r, isOverlap)
		switch result.Answer {
		case contain.Found:
			return result, slices.Concat(routes[i:], open)
		case contain.Unknown:
			undecided = result
			open = append(open, r)
		}
	}
	if len(open) == 0 {
		return contain.Result{Answer: contain.None}, nil
	}
	return undecided, open
}

// example looks for a failing value of a message, and has the validator confirm it against the
// message's two schemas. It prefers a value that is valid where "oneOf" is read exactly.
func (c *Comparison) example(r route, isOverlap bool) contain.Result {
	found := c.find(r.failing)
	if found.Answer != contain.Found {
		return found
	}
	m := c.messages[r.message]
	sender, receiver := m.senderAndReceiver()
	sent, received := inRoles(m.direction, m.old, m.current)

	confirm := func(reading mode) contain.Result {
		return c.ask(func(checker *contain.Checker) contain.Result {
			accept := []*contain.Schema{checker.Compile(r.failing), checker.Compile(sender.acceptsIn(reading, sent))}
			refuse := []*contain.Schema{checker.Compile(receiver.acceptsIn(reading, received))}
			if checker.Confirms(found.Example, accept[1:], refuse) {
				return found
			}
			return checker.Find(accept, refuse)
		})
	}
	result := confirm(exactly)
	if result.Answer == contain.Found || c.Strict || isOverlap {
		return result
	}
	return confirm(leniently)
}
