package webmcp

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// lookupAttribute returns the value of an attribute as valid UTF-8, and whether the element has it.
func lookupAttribute(element *html.Node, name string) (string, bool) {
	for _, attr := range element.Attr {
		if attr.Key == name {
			return strings.ToValidUTF8(attr.Val, "\uFFFD"), true
		}
	}
	return "", false
}

// attribute returns the value of an attribute, or "" if the element lacks it.
func attribute(element *html.Node, name string) string {
	value, _ := lookupAttribute(element, name)
	return value
}

func hasAttribute(element *html.Node, name string) bool {
	_, ok := lookupAttribute(element, name)
	return ok
}

// elementsWithOwnText hold text that is no part of the label or option around them.
var elementsWithOwnText = []string{"select", "textarea", "script", "style", "label"}

// textOf returns the words within an element, with one space between them.
func textOf(element *html.Node) string {
	var content strings.Builder
	writeText(&content, element)
	words := strings.Fields(content.String())
	return strings.ToValidUTF8(strings.Join(words, " "), "\uFFFD")
}

func writeText(content *strings.Builder, element *html.Node) {
	for child := range element.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			content.WriteString(child.Data)
		case !slices.Contains(elementsWithOwnText, child.Data):
			writeText(content, child)
		}
	}
}
