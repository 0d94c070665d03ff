// Package schemadiff says what a change to a JSON Schema means for those who relied on the old one.
//
// A schema has a sender and a receiver. For an input, the sender is a caller who goes by the old
// schema, and the receiver has the new one. For an output, the sender has the new schema and the
// receiver the old one. A break is a value that the sender may send and that the receiver refuses.
//
// # Method
//
// The comparison follows the shape of the values, and not that of the schema's text.
//
//  1. A place is a position in a value, with the schemas that apply there. References, "allOf" and
//     alternatives are multiplied out, which gives the place's variants (place.go, variant.go).
//  2. The old variants of a place are paired with the new ones (pairing.go).
//  3. Each pair is compared keyword by keyword, and leads to the places of its members and items
//     (walk.go, keyword.go, text.go). A pair is compared once, however many schemas lead to it. Each
//     difference is an edit, and has a schema of the values that fail because of that edit.
//  4. Package [contain] looks for such a value, and then for a whole message that holds one
//     (verdict.go). The schemas that it is given are made in reading.go.
//
// The receiver refuses a value only if some edit does. So if no edit has a failing value, the
// schemas are compatible, and waiving one break cannot hide another.
package schemadiff

import (
	"reflect"
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// A Judge compares the schemas of one comparison of two services, within one budget. Its zero value
// is ready to use.
type Judge struct {
	// Strict judges by pure containment. Otherwise a sender is taken to send only what its own
	// schema declares.
	Strict bool

	budget budget
}

type object = map[string]any

// Inputs returns the changes to a schema of a tool's arguments. The changes lack a code and an
// entity, and their paths are within the schema.
func (j *Judge) Inputs(old, current any) []change.Change {
	return j.compare(old, current, change.Input)
}

// Outputs is like [Judge.Inputs], for a schema of what callers receive.
func (j *Judge) Outputs(old, current any) []change.Change {
	return j.compare(old, current, change.Output)
}

func (j *Judge) compare(old, current any, direction change.Direction) []change.Change {
	if reflect.DeepEqual(old, current) {
		return nil
	}
	c := j.Compare(standalone(old), standalone(current))
	c.Add(Message{Old: c.old.Root, Current: c.current.Root, Direction: direction, IsArguments: direction == change.Input})

	var changes []change.Change
	for _, finding := range c.Findings() {
		changes = append(changes, finding.Change)
	}
	if j.Strict && !slices.ContainsFunc(changes, isBreakingOrUndecided) {
		changes = append(changes, c.checkWhole(old, current, direction)...)
	}
	changes = append(changes, c.Unexplained(c.old.Root, c.current.Root, nil)...)

	oldDialect := memberOf(old, "$schema")
	currentDialect := memberOf(current, "$schema")
	if !oldDialect.Equal(currentDialect) {
		named := change.Change{
			Class:   change.Informational,
			Reason:  change.ReasonSchemaDialectChanged,
			Message: "its schema names another dialect",
		}
		changes = append(changes, *named.At("$schema").Show(oldDialect, currentDialect))
	}
	if len(changes) == 0 {
		changes = append(changes, rewritten(nil))
	}
	return changes
}

func isBreakingOrUndecided(c change.Change) bool {
	return c.Class == change.Breaking || undecidedWords[c.Reason] != ""
}

// checkWhole asks whether one schema contains the other, exactly as both are written. It keeps a
// strict verdict from resting on this package's reading of them.
func (c *Comparison) checkWhole(old, current any, direction change.Direction) []change.Change {
	sender, receiver := inRoles(direction, old, current)
	result := c.ask(func(checker *contain.Checker) contain.Result { return checker.Counterexample(sender, receiver) })
	if result.Answer == contain.None {
		return nil
	}
	whole := &edit{flow: flow{direction: direction}}
	return []change.Change{whole.asChange(result)}
}

// inRoles returns an old and a current thing as the sender's and the receiver's.
func inRoles[T any](direction change.Direction, old, current T) (sender, receiver T) {
	if direction == change.Output {
		return current, old
	}
	return old, current
}

func memberOf(schema any, keyword string) change.Value {
	value, present := schematree.At(schema, keyword)
	return change.Value{V: value, Present: present}
}

// as returns a value if it is a T, and otherwise the zero T.
func as[T any](value any) T {
	t, _ := value.(T)
	return t
}
