// Package slug is the rule for names that become paths: those of subjects,
// benchmarks and pages.
package slug

import (
	"fmt"
	"regexp"

	"github.com/passport/passport/internal/base/text"
)

var (
	slugForm      = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	windowsDevice = regexp.MustCompile(`^(con|prn|aux|nul|com[0-9]|lpt[0-9])$`)
)

// Check returns an error that says how to mend s, unless it is a slug.
func Check(s string) error {
	if len(s) < 3 || len(s) > 40 || !slugForm.MatchString(s) {
		return fmt.Errorf("%s is not a slug: use 3 to 40 lower-case letters and digits, with single hyphens between",
			text.Quote(s))
	}
	if windowsDevice.MatchString(s) {
		return fmt.Errorf("%q is a device name on Windows, where it would block every checkout: choose another", s)
	}
	return nil
}
