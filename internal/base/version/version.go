// Package version names this release of the program.
package version

// Number is the release. It is a constant, not build information, because it
// is written into every site: the same source must give the same bytes however
// it was compiled. Raise it with any change to what the generator writes.
const Number = "0.2.0"

// Module is the path from which "go run" and "go install" fetch a release.
const Module = "github.com/passport/passport"
