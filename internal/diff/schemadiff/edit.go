package schemadiff

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// An edit is one difference between two schemas, as it shows at one vertex. An edit of a shared
// schema may show at many, and they become one finding.
type edit struct {
	flow
	at *vertex

	// holder is the schema that has the keyword, on the current side if it has it there.
	holder  node
	keyword string // "" for the schema as a whole
	// name is the entry that "properties" or "required" gains or loses.
	name          string
	before, after change.Value

	// failing returns the schema of the values at the vertex that are sent, and are refused because of
	// this edit. It is nil if the edit can refuse nothing.
	failing func() any
	// failingByDeclaration is like failing, but see [placePair.unknownTo]. It is nil if that makes no difference.
	failingByDeclaration func() any
	// readers has the receiver's variants that may take the text of a failing value, and listedValues
	// counts the values that the sender lists.
	readers      []*variant
	listedValues int
	// changesNothing reports whether an edit that breaks nothing would not break the other way either.
	changesNothing func() bool
	// undecided is set if no search can decide the edit, and unprovable if no example would prove a break.
	undecided, unprovable change.Reason

	// narrows and widens say whether the edit takes values away and adds values, where its text shows that.
	narrows, widens bool

	isText bool
	// cameOrWent marks an edit of "required" whose property was added or removed with it.
	cameOrWent      bool
	removesProperty bool
	renamedTo       string
	hasDefault      bool
	closesObject    bool
	// isOverlap marks the search for a value that fits two branches. It is reported only if it finds
	// one, and then in place of the edit that it replaces, if there is one.
	isOverlap bool
	replaces  *edit

	// brings has the schemas that are new with this edit, and whose text nobody has reviewed.
	brings           place
	bringsParameters bool
	description      string
}

// An editID is the same for all the vertices at which one edit shows.
type editID struct {
	holder        nodeID
	path          string
	name          string
	before, after string
}

func (e *edit) id() editID {
	if e.replaces != nil {
		return e.replaces.id()
	}
	return e.idAt(e.location())
}

func (e *edit) idAt(path []string, owner node) editID {
	id := editID{holder: idOf(owner.keywords()), path: canon.Path(path...), name: e.name}
	if e.before.Present {
		id.before = jsonOf(e.before.V)
	}
	if e.after.Present {
		id.after = jsonOf(e.after.V)
	}
	return id
}

func (e *edit) path() string {
	path, _ := e.location()
	return canon.Path(path...)
}

// ownPath returns the path of the edit's keyword.
func (e *edit) ownPath() []string {
	path := slices.Clone(e.holder.path)
	if e.keyword != "" {
		path = append(path, e.keyword)
	}
	if e.keyword == "properties" && e.name != "" {
		path = append(path, e.name)
	}
	return path
}

// location returns the path at which the edit is reported, and the schema that was edited to make it.
func (e *edit) location() (path []string, owner node) {
	path = e.ownPath()
	if moved, referrer, ok := e.blame(path); ok {
		return moved, referrer
	}
	return path, e.holder
}

// asChange returns an edit of a constraint, given the result of the search for a break.
func (e *edit) asChange(result contain.Result) change.Change {
	c := change.Change{Path: e.path(), RenamedTo: e.renamedTo, Description: e.description}
	isJudgedAsText := result.Reason == change.ReasonParameterTypeChanged
	switch {
	case result.Answer == contain.Found:
		// An input breaks by becoming tighter, and an output by becoming looser.
		c.Class = change.Breaking
		c.Reason, c.Message = e.describe(e.direction == change.Input)
		c.ShowExample(result.Example, e.direction)
		if e.mayShareText() {
			c.Reason = change.ReasonParameterTypeChanged
			c.Message = "a value has another type, which refuses some text that the other took"
		}
	case isJudgedAsText && result.Answer == contain.None:
		c.Class = change.NonBreaking
		c.Reason = result.Reason
		c.Message = "a value has another type, which takes the same text"
	case isJudgedAsText:
		c.Class = change.Indeterminate
		c.Reason = result.Reason
		c.Message = "a value has another type, which may or may not take the same text"
	case result.Reason == change.ReasonTakenByOpenAlternative:
		_, words := e.describe(e.direction == change.Input)
		c.Class = change.Indeterminate
		c.Reason = result.Reason
		c.Message = words + ", and " + Doubt(result.Reason)
	case result.Answer == contain.Unknown:
		c.Class = change.Indeterminate
		c.Reason = result.Reason
		c.Message = "its schema changed, and " + Doubt(result.Reason)
	default:
		c.Class, c.Reason, c.Message = e.describeHarmless()
	}

	shown := e
	if e.replaces != nil {
		shown = e.replaces
	}
	c.Show(shown.before, shown.after)
	if e.removesProperty {
		c.WordDiff = nil // A schema that is gone as a whole has no words to compare.
	}
	return c
}

// mayShareText reports whether an edit replaces a type by one that only its text can tell apart.
func (e *edit) mayShareText() bool {
	_, received := inRoles(e.direction, e.before.V, e.after.V)
	return e.readers != nil && e.keyword == "type" && e.narrows && e.widens &&
		(received == "string" || e.before.V == "array" || e.after.V == "array")
}

// describeHarmless describes an edit that is proven to refuse nothing.
func (e *edit) describeHarmless() (change.Class, change.Reason, string) {
	isStrict := e.old != nil && e.old.strict
	isSafeBound := !e.before.Present && (e.after.V == maxSafeInteger || e.after.V == minSafeInteger)
	switch {
	case e.removesProperty && e.isDeclaredElsewhere():
	case e.changesNothing != nil && e.changesNothing():
	case e.removesProperty && !isStrict:
		// An open object still accepts the property, but it may have lost its effect.
		effect := "ignored"
		if e.direction == change.Output {
			effect = "left out"
		}
		return change.Indeterminate, change.ReasonPropertyRemoved, "a property is no longer declared, so it may be " + effect
	case e.closesObject && e.direction == change.Input && !isStrict:
		return change.NonBreaking, change.ReasonObjectClosed, "an object now refuses properties that it does not declare"
	case isSafeBound && e.direction == change.Input && !isStrict:
		return change.NonBreaking, change.ReasonSafeIntegerBoundAdded, "a number is now bounded where JSON's integers stop being exact"
	default:
		// An input stays compatible by becoming looser, and an output by becoming tighter.
		reason, message := e.describe(e.direction == change.Output)
		if reason != change.ReasonSchemaRestricted && reason != change.ReasonSchemaRelaxed {
			return change.NonBreaking, reason, message
		}
	}
	return change.NonBreaking, change.ReasonSchemaRewritten, rewrittenWords
}

// isDeclaredElsewhere reports whether a property that a variant lost is declared by another, wherever
// the variant is used.
func (e *edit) isDeclaredElsewhere() bool {
	return !slices.ContainsFunc(e.at.parents, func(parent edge) bool { return !parent.alsoDeclares(e.name) })
}

const rewrittenWords = "its schema is written in another way"

func rewritten(path []string) change.Change {
	c := change.Change{Class: change.NonBreaking, Reason: change.ReasonSchemaRewritten, Message: rewrittenWords}
	return *c.At(path...)
}
