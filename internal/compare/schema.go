package compare

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/change"
	"github.com/passport/passport/internal/contain"
	"github.com/passport/passport/internal/schematree"
)

// A slot is a place for a schema in a definition.
type slot struct {
	code, member string
	output       bool // old consumers must accept new values, and not the reverse
}

var (
	inputSlot  = slot{"MCP_TOOL_INPUT_SCHEMA_CHANGED", "inputSchema", false}
	outputSlot = slot{"MCP_TOOL_OUTPUT_SCHEMA_CHANGED", "outputSchema", true}
	promptSlot = slot{"MCP_PROMPT_ARGUMENTS_CHANGED", "arguments", false}
)

// maxBlamed is how many edits of one schema are tried one by one.
const maxBlamed = 100

// A schemaPair is the state of comparing one schema with its successor.
type schemaPair struct {
	*comparer
	slot
	about        change.Change
	old, current any
	checker      *contain.Checker
	edits        []edit
	arrived      map[string]bool // see arrivals
}

func (c *comparer) schema(about change.Change, s slot, before, after value) {
	about.Code = s.code
	p := &schemaPair{comparer: c, slot: s, about: about, old: before.v, current: after.v}
	whole := edit{before: before, after: after}
	switch {
	case s.output && !before.present:
		p.add(whole, change.NonBreaking, "OUTPUT_SCHEMA_ADDED", "it now declares what it returns")
		return
	case !s.output && s != promptSlot && collapsed(before.v, after.v):
		p.add(whole, change.Indeterminate, "SCHEMA_COLLAPSED", "its schema no longer says anything, so callers cannot tell what to send")
		return
	}
	for _, side := range []*any{&p.old, &p.current} {
		if *side == nil {
			*side = map[string]any{"type": "object"}
		}
	}
	var d differ
	d.schemas(edit{before: value{p.old, true}, after: value{p.current, true}})
	p.edits = d.edits
	constraints := p.describe()
	if len(constraints) > 0 || slices.ContainsFunc(p.edits, func(e edit) bool { return e.keyword == "$schema" }) {
		budget := max(min(c.steps, contain.Budget), leastBudget)
		p.checker = contain.NewChecker(budget)
		p.judge(constraints)
		c.steps -= budget - p.checker.Left()
	}
}

// collapsed reports whether a schema with parameters has become one that says nothing.
func collapsed(before, after any) bool {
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
	return says(before) && !says(after) && (!emptied || len(declared) > 1) && len(declared)+len(references(before)) > 0
}

func references(schema any) (keywords []string) {
	for _, keyword := range []string{"$ref", "anyOf", "oneOf", "allOf"} {
		if _, found := schematree.At(schema, keyword); found {
			keywords = append(keywords, keyword)
		}
	}
	return keywords
}

func (p *schemaPair) add(e edit, class change.Class, reason, message string) *change.Change {
	ch := p.about
	ch.Class, ch.Reason, ch.Message, ch.Path = class, reason, message, canon.Path(append([]string{p.member}, e.newPath...)...)
	show(&ch, e.before, e.after)
	p.changes = append(p.changes, ch)
	return &p.changes[len(p.changes)-1]
}

func (p *schemaPair) breaking(e edit, reason, message string, example any) {
	p.add(e, change.Breaking, reason, message).Example = canon.Encode(example)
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
		accept, refuse = []*contain.Schema{p.checker.Compile(sub)}, []*contain.Schema{p.checker.Compile(super)}
	}
	var whole contain.Result
	if p.Strict {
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

	var blamed []*contain.Schema
	var doubted bool
	for i, e := range edits {
		r := contain.Result{Reason: contain.LimitReached}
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

var doubts = map[string]string{
	contain.UnsupportedDialect: "it is in a dialect that this release does not know",
	contain.DialectUnstated:    "the verdict depends on a dialect that it does not name",
	contain.UnsupportedKeyword: "it uses a pattern or a dynamic reference that cannot be analysed",
	contain.RemoteRef:          "the verdict depends on a remote reference, which is never fetched",
	contain.InvalidRef:         "the verdict depends on a reference to nothing",
	contain.InvalidSchema:      "the part that decides is not a valid schema",
	contain.LimitReached:       "comparing it takes more than its budget",
	contain.NoProofOrExample:   "neither a proof nor an example was found",
	contain.FormatMayAssert:    "it breaks only where a validator asserts formats",
}

// Doubt puts the reason for an undecided schema into words.
func Doubt(reason string) string { return cmp.Or(doubts[reason], reason) }

func (p *schemaPair) harmless(e edit) {
	dropped := e.keyword == "properties" && e.named && !e.after.present
	newlyRequired := func(other edit) bool {
		return other.keyword == "required" && other.name == e.name && other.after.present && slices.Equal(other.newPath[:len(other.newPath)-1], e.newPath[:len(e.newPath)-2])
	}
	switch reason, message := p.name(e, p.output); {
	case dropped && !p.Strict && !p.moved(e):
		p.add(e, change.Indeterminate, reason, "a property is no longer declared, so it may be "+map[bool]string{false: "ignored", true: "left out"}[p.output])
	case e.keyword == "properties" && e.named && !e.before.present && slices.ContainsFunc(p.edits, newlyRequired):
		// The edit of "required" speaks for both.
	case reason == restricted || reason == relaxed || dropped && p.moved(e):
		p.add(e, change.NonBreaking, "SCHEMA_REWRITTEN", "its schema was rewritten")
	default:
		p.add(e, change.NonBreaking, reason, message)
	}
}
