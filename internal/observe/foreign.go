package observe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/mcp"
	"github.com/passport/passport/internal/source"
	"github.com/passport/passport/internal/surface"
)

// CheckForeign refuses an observation that [Job.Run] could not have made, or that
// holds a secret which is known here. Whether it is true, nothing can tell.
func CheckForeign(o *surface.Observation, s source.Source) error {
	const ourWords = 1 << 10
	p := o.MCP()
	if p.Answered() && (!mcp.Speaks(p.Revision) || !slices.Contains([]string{mcp.StreamableHTTP, mcp.LegacySSE, mcp.Stdio}, p.Transport)) || len(p.Observer.Capabilities) > 0 {
		return errors.New("this release does not observe in that way")
	}
	frame, err1 := canon.Marshal([]any{p, o.Lists})
	inventory, err2 := canon.MarshalExact(o.Inventory)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	if len(frame) > 4*maxChallenge+4*ourWords || len(p.Reason) > ourWords || canon.IndentedSize(inventory) > surface.MaxInventorySize {
		return errors.New("it is larger than an observation can be")
	}
	if known, _ := s.Resolve(nil); known != nil { // the variables that are set are enough
		if name := known.Leak(append(frame, inventory...)); name != "" {
			return fmt.Errorf("it holds the secret in %s", name)
		}
	}
	return nil
}
