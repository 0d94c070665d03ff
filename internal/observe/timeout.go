package observe

import "github.com/passport/passport/internal/model/surface"

// TimedOut reports whether a package was ended for giving no answer. That may say more of the machine
// than of the package.
func TimedOut(observation *surface.Observation) bool {
	return observation.Status == surface.DidNotStart && observation.Reason == reasonNoAnswer
}
