package observe

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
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
	if echo, ok := resolved.Hidden.Find(inventory); ok {
		return fmt.Errorf("it holds %s", echo.What)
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
