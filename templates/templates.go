// Package templates is the default look of a site. A registry overrides one of
// these files by keeping its own, under the same name, in templates/.
package templates

import "embed"

// Files holds the HTML templates, and the styles and scripts that a site serves as they are.
//
//go:embed *.html *.css *.js *.svg */*.js
var Files embed.FS
