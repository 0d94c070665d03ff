package observe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/observe/oauth"
)

const (
	// maxReasonSize is more than any reason that this package writes, in bytes.
	maxReasonSize = 1 << 10
	// maxStatusSize has room for the challenges of one part, and for our words about it and its lists.
	maxStatusSize = 4*maxChallengeSize + 4*maxReasonSize
)

var (
	errTooLarge      = errors.New("it is larger than an observation can be")
	errUnknownMethod = errors.New("this release does not observe in that way")
)

// CheckForeign checks an observation that was made elsewhere. It refuses one that [Job.Run] could
// not have made, or that holds a secret which is known here. Nothing can tell whether the
// observation is true.
func CheckForeign(observation *surface.Observation, source target.Source, environment env.Env) error {
	for _, part := range observation.Parts {
		if len(observation.Observer.Capabilities) > 0 {
			return errUnknownMethod
		}
		if err := checkForeignPart(part); err != nil {
			return err
		}
	}

	if err := checkForeignSignIn(observation, source); err != nil {
		return err
	}
	inventory, err := canon.MarshalExact(observation.Inventory)
	if err != nil {
		return err
	}
	if canon.IndentedSize(inventory) > surface.MaxInventorySize {
		return errTooLarge
	}

	// A variable that is not set is no fault here. The ones that are set are still looked for.
	resolved, _ := source.Resolve(environment, nil)
	if resolved == nil {
		return nil
	}
	if endpoint, err := safehttp.ParseURL(resolved.URL); err == nil {
		if login, _ := oauth.OpenStore(environment).Load(endpoint); login != nil { // Most jobs that sign have none.
			watchSecrets(resolved.Hidden, login.Secrets())
		}
	}
	for _, published := range [][]byte{inventory, canon.Encode(observation.Observer.Scopes)} {
		if echo, ok := resolved.Hidden.Find(published); ok {
			return fmt.Errorf("it holds %s", echo.What)
		}
	}
	return nil
}

// checkForeignSignIn refuses the signs of a sign-in that the source could not have led to.
func checkForeignSignIn(observation *surface.Observation, source target.Source) error {
	isSignedIn := func(part surface.Part) bool { return part.Answered() && part.Authorization != nil }
	claimsSignIn := len(observation.Observer.Scopes) > 0 || slices.ContainsFunc(observation.Parts, isSignedIn)
	first := observation.Parts[0]
	switch {
	case !claimsSignIn && source.HasClient() && first.Answered():
		return errors.New("it was made without the subject's client credentials")
	case !claimsSignIn:
		return nil
	case len(observation.Parts) > 1 || !source.HasClient() && !source.MayUseLogin():
		return errors.New("it was made after a sign-in, which the subject's settings do not allow")
	case source.HasClient() && first.Authorization != nil && oauth.CheckIssuer(first.Authorization, source.AuthIssuer) != nil:
		return errors.New("its server names another issuer than the subject's settings do")
	}
	return nil
}

func checkForeignPart(part surface.Part) error {
	if part.Name == surface.MCP && part.Answered() {
		if !mcp.Speaks(part.Revision) || !mcp.Transport(part.Transport).Known() {
			return errUnknownMethod
		}
	}
	if len(part.Reason) > maxReasonSize {
		return errTooLarge
	}
	part.Authorization = nil // It has a limit of its own, which is checked wherever an observation is read.
	status, err := canon.Marshal([]any{part.Protocol, part.Lists})
	if err != nil || len(status) > maxStatusSize {
		return errTooLarge
	}
	return nil
}
