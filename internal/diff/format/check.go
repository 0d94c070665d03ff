package format

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// A Member is the name and the JSON type of a member that an object must have.
type Member struct {
	name     string
	typeName string
	hasType  func(any) bool
}

// StringMember returns a required member that is a string.
func StringMember(name string) Member {
	return Member{name: name, typeName: "a string", hasType: is[string]}
}

// ListMember returns a required member that is a list.
func ListMember(name string) Member {
	return Member{name: name, typeName: "a list", hasType: is[[]any]}
}

// ObjectMember returns a required member that is an object.
func ObjectMember(name string) Member {
	return Member{name: name, typeName: "an object", hasType: is[Object]}
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

// Require checks that a value is an object with some members. The path says where the value is in
// its document, for the error. A member that is null counts as missing.
func Require(value any, path []string, members ...Member) error {
	object, ok := value.(Object)
	if !ok {
		return fmt.Errorf("%s: want an object", canon.Path(path...))
	}
	for _, member := range members {
		if object[member.name] == nil {
			return fmt.Errorf("%s: missing", canon.Path(Extend(path, member.name)...))
		}
		if !member.hasType(object[member.name]) {
			return fmt.Errorf("%s: want %s", canon.Path(Extend(path, member.name)...), member.typeName)
		}
	}
	return nil
}

// CheckCount returns an error that wraps [text.ErrTooLarge] if a document has more of something
// than a limit allows. The nouns say what was counted.
func CheckCount(count, limit int, nouns string) error {
	if count > limit {
		return fmt.Errorf("%w: it has more than %d %s", text.ErrTooLarge, limit, nouns)
	}
	return nil
}

// Extend returns a path with further steps. The result shares no memory with the path.
func Extend(path []string, steps ...string) []string {
	return slices.Concat(path, steps)
}
