// Package schemadiff says what a change of a JSON Schema means for those who relied
// on the old one. Package contain decides whether anything breaks; this finds the
// edits that are to blame, and names them.
package schemadiff

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// All the schemas of a comparison share sharedBudget. Once that is spent each still
// gets leastBudget, so a few bad ones cannot use up the time or silence the rest.
const sharedBudget, leastBudget = 4 * contain.Budget, 50_000

// A Judge compares the schemas of one comparison.
type Judge struct {
	// Strict judges by pure containment. Otherwise callers and servers are taken
	// not to send a property before their own side declares it.
	Strict bool
	spent  int
	// last is kept since one model is often both a request and its response, and
	// compiling it is most of the work.
	last *schemaPair
}

// maxBlamed is how many edits of one schema are tried one by one.
const maxBlamed = 100

// A schemaPair is the state of comparing one schema with its successor.
type schemaPair struct {
	strict       bool
	output       bool // old consumers must accept new values, and not the reverse
	changes      []change.Change
	old, current any
	checker      *contain.Checker
	compiled     []*contain.Schema // old and current, once they are
	edits        []edit
	arrived      map[string]bool // see arrivals
	delegating   map[string]bool // see delegated
}

// Inputs returns the changes to a schema of what callers send. They lack a code and
// an entity, and their paths are within the schema.
func (j *Judge) Inputs(old, current any) []change.Change {
	return j.compare(&schemaPair{strict: j.Strict, old: old, current: current})
}

// Outputs is [Judge.Inputs] for what callers receive.
func (j *Judge) Outputs(old, current any) []change.Change {
	return j.compare(&schemaPair{strict: j.Strict, output: true, old: old, current: current})
}

func (j *Judge) compare(p *schemaPair) []change.Change {
	var d differ
	d.schemas(edit{before: change.Is(p.old), after: change.Is(p.current)})
	p.edits = d.edits
	constraints := p.describe()
	if len(constraints) > 0 || slices.ContainsFunc(p.edits, func(e edit) bool { return e.keyword == "$schema" }) {
		budget := max(min(sharedBudget-j.spent, contain.Budget), leastBudget)
		if last := j.last; last != nil && reflect.DeepEqual(last.old, p.old) && reflect.DeepEqual(last.current, p.current) && last.checker.Refill(budget) {
			p.checker, p.compiled = last.checker, last.compiled
		} else {
			p.checker = contain.NewChecker(budget)
		}
		j.last = p
		p.judge(constraints)
		j.spent += budget - p.checker.Left()
	}
	return p.changes
}

// Collapsed reports whether a schema with parameters has become one that says nothing.
func Collapsed(before, after any) bool {
	says := func(v any) bool {
		schema, _ := v.(map[string]any)
		for keyword, v := range schema {
			empty := slices.Contains([]string{"{}", "[]"}, string(canon.Encode(v)))
			if !empty && schematree.RoleOf(keyword) > schematree.Annotation && keyword != "$schema" && (keyword != "type" || v != "object") && v != true {
				return true
			}
		}
		return v == false
	}
	properties, _ := schematree.At(before, "properties")
	_, emptied := schematree.At(after, "properties")
	declared, _ := properties.(map[string]any)
	// A lone parameter that goes is a parameter dropped.
	return says(before) && !says(after) && (!emptied || len(declared) > 1) && len(declared)+len(composingKeywords(before)) > 0
}

func composingKeywords(schema any) (keywords []string) {
	for _, keyword := range []string{"$ref", "anyOf", "oneOf", "allOf"} {
		if _, found := schematree.At(schema, keyword); found {
			keywords = append(keywords, keyword)
		}
	}
	return keywords
}

func (p *schemaPair) add(e edit, class change.Class, reason change.Reason, message string) *change.Change {
	ch := change.Change{Class: class, Reason: reason, Message: message}
	p.changes = append(p.changes, *ch.At(e.newPath...).Show(e.before, e.after))
	return &p.changes[len(p.changes)-1]
}

func (p *schemaPair) breaking(e edit, reason change.Reason, message string, example any) {
	ch := p.add(e, change.Breaking, reason, message)
	ch.Example, ch.Direction = canon.Encode(example), pick(p.output, change.Output, change.Input)
}

// judge asks first whether anything breaks, and only then which edits do. Each is
// tried alone, so that waiving one break cannot hide another.
func (p *schemaPair) judge(edits []edit) {
	sub, super := p.old, p.current
	if p.output {
		sub, super = super, sub
	}
	var accept, refuse []*contain.Schema
	compile := func() {
		if p.compiled == nil {
			p.compiled = []*contain.Schema{p.checker.Compile(p.old), p.checker.Compile(p.current)}
		}
		if accept, refuse = []*contain.Schema{p.compiled[0]}, []*contain.Schema{p.compiled[1]}; p.output {
			accept, refuse = refuse, accept
		}
	}
	var whole contain.Result
	if p.strict {
		if whole = p.checker.Counterexample(sub, super); whole.Answer == contain.Found {
			compile()
		}
	} else {
		compile()
		accept = append(accept, p.checker.NotYetDeclared(accept[0], refuse[0]))
		whole = p.checker.Find(accept, refuse)
	}
	if whole.Answer == contain.None {
		for _, e := range edits {
			p.harmless(e)
		}
		return
	}
	if whole.Answer == contain.Found && len(p.edits) == 1 && len(edits) == 1 {
		reason, message := p.name(edits[0], !p.output)
		p.breaking(edits[0], reason, message, whole.Example)
		return
	}

	var blamed []*contain.Schema
	var doubted bool
	for i, e := range edits {
		r := contain.Result{Reason: change.ReasonSchemaAnalysisLimitReached}
		var alone *contain.Schema
		if accept != nil && i < maxBlamed && p.checker.Left() > 0 {
			step := e
			if p.output {
				step = e.reversed()
			}
			alone = p.checker.Compile(step.apply(sub, super))
			r = p.checker.Find(accept, append([]*contain.Schema{alone}, refuse...))
		} else if accept == nil {
			r.Reason = whole.Reason
		}
		switch reason, message := p.name(e, !p.output); r.Answer {
		case contain.None:
			p.harmless(e)
		case contain.Found:
			p.breaking(e, reason, message, r.Example)
			blamed = append(blamed, alone)
		default:
			doubted = true
			p.add(e, change.Indeterminate, r.Reason, "its schema changed, and "+doubts[r.Reason])
		}
	}
	// Some edits break only together.
	rest := whole
	if len(blamed) > 0 {
		rest = p.checker.Find(append(accept, blamed...), refuse)
	}
	if reason, message := p.name(edit{}, !p.output); rest.Answer == contain.Found {
		p.breaking(edit{}, reason, message, rest.Example)
	} else if rest.Answer == contain.Unknown && !doubted {
		p.add(edit{}, change.Indeterminate, rest.Reason, "its schema changed, and "+doubts[rest.Reason])
	}
}

var doubts = map[change.Reason]string{
	change.ReasonUnsupportedSchemaDialect:   "it is in a dialect that this release does not know",
	change.ReasonSchemaDialectUnstated:      "the verdict depends on a dialect that it does not name",
	change.ReasonUnsupportedSchemaKeyword:   "it uses a pattern or a dynamic reference that cannot be analysed",
	change.ReasonRemoteRefNotResolved:       "the verdict depends on a remote reference, which is never fetched",
	change.ReasonLocalRefInvalid:            "the verdict depends on a reference to nothing",
	change.ReasonSchemaInvalid:              "the part that decides is not a valid schema",
	change.ReasonSchemaAnalysisLimitReached: "comparing it takes more than its budget",
	change.ReasonNoProofOrExample:           "neither a proof nor an example was found",
	change.ReasonFormatMayBeAsserted:        "it breaks only where a validator asserts formats",
}

// Doubt puts the reason for an undecided schema into words.
func Doubt(reason change.Reason) string { return cmp.Or(doubts[reason], string(reason)) }

func (p *schemaPair) harmless(e edit) {
	dropped := e.keyword == "properties" && e.named && !e.after.Present
	newlyRequired := func(other edit) bool {
		return other.keyword == "required" && other.name == e.name && other.after.Present && slices.Equal(other.newPath[:len(other.newPath)-1], e.newPath[:len(e.newPath)-2])
	}
	switch reason, message := p.name(e, p.output); {
	case dropped && !p.strict && !p.moved(e):
		p.add(e, change.Indeterminate, reason, "a property is no longer declared, so it may be "+pick(p.output, "left out", "ignored"))
	case !e.after.Present && p.delegated(e):
		// The edit of the reference or the allOf speaks for it.
	case e.keyword == "properties" && e.named && !e.before.Present && slices.ContainsFunc(p.edits, newlyRequired):
		// The edit of "required" speaks for both.
	case reason == restricted || reason == relaxed || dropped && p.moved(e):
		p.add(e, change.NonBreaking, change.ReasonSchemaRewritten, "its schema was rewritten")
	default:
		p.add(e, change.NonBreaking, reason, message)
	}
}

// delegated reports whether the schema that lost a keyword gained a $ref or an allOf,
// which may say the same.
func (p *schemaPair) delegated(e edit) bool {
	holder := func(e edit) string {
		if e.keyword == "properties" && e.named {
			return canon.Path(e.newPath[:len(e.newPath)-2]...)
		}
		return canon.Path(e.newPath[:max(len(e.newPath)-1, 0)]...)
	}
	if p.delegating == nil {
		p.delegating = map[string]bool{}
		for _, other := range p.edits {
			if (other.keyword == "$ref" || other.keyword == "allOf") && !other.before.Present {
				p.delegating[holder(other)] = true
			}
		}
	}
	return p.delegating[holder(e)]
}
