package format

import "strings"

// Covering returns a media type and the ranges that include it, narrowest first. For "text/html"
// those are "text/html", "text/*" and "*/*".
func Covering(mediaType string) []string {
	major, _, _ := strings.Cut(mediaType, "/")
	return []string{mediaType, major + "/*", "*/*"}
}
