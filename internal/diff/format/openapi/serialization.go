package openapi

import (
	"cmp"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// compareSerialization compares the "style" and "explode" of a field by the text that they make of a
// value of each of its types. The type "" stands for any.
func compareSerialization(d format.Diff, f flow, path []string, old, current object, types []string) {
	member := "explode"
	if !change.Member(old, "style").Equal(change.Member(current, "style")) {
		member = "style"
	}
	before := change.Member(old, member)
	after := change.Member(current, member)
	if before.Equal(after) {
		return
	}
	path = format.Extend(path, member)

	for _, typ := range types {
		// If the type is not known, a list shows the most differences.
		oldText := serialize(old, cmp.Or(typ, "array"))
		currentText := serialize(current, cmp.Or(typ, "array"))
		if oldText == currentText {
			continue
		}
		class := change.Breaking
		if typ == "" {
			class = change.Indeterminate
		}
		d.Add(f.code, class, change.ReasonSerializationChanged, "its value is written in another way").
			At(path...).Show(change.Is(oldText), change.Is(currentText))
		return
	}
	d.AtDefault(path, before, after)
}

// separators has what each style that does not use a comma puts between the items of a list.
var separators = map[string]string{"spaceDelimited": "%20", "pipeDelimited": "|", "tabDelimited": "%09"}

// serialize returns how a field sends a sample value of a type: a, the list [a, b] or the object
// {a: 1, b: 2}. It follows the table of styles in the specification.
func serialize(field object, typ string) string {
	name := format.As[string](field["name"])
	style := format.As[string](field["style"])
	if style == "" {
		style = "simple"
		if field["in"] == "query" || field["in"] == "cookie" {
			style = "form"
		}
	}
	explode, isStated := field["explode"].(bool)
	if !isStated {
		explode = style == "form" || style == "cookie"
	}
	if style == "deepObject" {
		return name + "[a]=1&" + name + "[b]=2"
	}

	prefix := map[string]string{"label": ".", "matrix": ";"}[style]
	assignment := name + "="
	if style != "matrix" && field["in"] != "query" && field["in"] != "cookie" {
		assignment = ""
	}
	items := map[string][]string{"array": {"a", "b"}, "object": {"a", "1", "b", "2"}}[typ]
	if items == nil {
		return prefix + assignment + "a"
	}
	if !explode {
		separator := cmp.Or(separators[style], ",")
		return prefix + assignment + strings.Join(items, separator)
	}

	separator := cmp.Or(map[string]string{"simple": ",", "label": ".", "matrix": ";", "cookie": "; "}[style], "&")
	if typ == "object" {
		return prefix + "a=1" + separator + "b=2"
	}
	return prefix + assignment + "a" + separator + assignment + "b"
}
