package observe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
)

var errTooLarge = errors.New("it is larger than an observation can be")

// CheckForeign refuses an observation that [Job.Run] could not have made, or that
// holds a secret which is known here. Whether it is true, nothing can tell.
func CheckForeign(o *surface.Observation, s target.Source, environment env.Env) error {
	const ourWords = 1 << 10
	for _, p := range o.Parts {
		strange := p.Name == surface.MCP && p.Answered() && (!mcp.Speaks(p.Revision) || !slices.Contains([]string{mcp.StreamableHTTP, mcp.LegacySSE, mcp.Stdio}, p.Transport))
		if strange || len(o.Observer.Capabilities) > 0 {
			return errors.New("this release does not observe in that way")
		}
		if frame, err := canon.Marshal([]any{p.Protocol, p.Lists}); err != nil || len(frame) > 4*maxChallenge+4*ourWords || len(p.Reason) > ourWords {
			return errTooLarge
		}
	}
	inventory, err := canon.MarshalExact(o.Inventory)
	if err != nil {
		return err
	} else if canon.IndentedSize(inventory) > surface.MaxInventorySize {
		return errTooLarge
	}
	if known, _ := s.Resolve(environment, nil); known != nil { // the variables that are set are enough
		if echo, found := known.Hidden.Find(inventory); found {
			return fmt.Errorf("it holds %s", echo.What)
		}
	}
	return nil
}
