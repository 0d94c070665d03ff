package gate

import (
	"context"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/surface"
)

// Lock observes the servers and writes the lockfile. A server that cannot be observed in
// full keeps its old entry, and the verdict says so; err is for a failure of the whole command.
// A server that is asked for by name may have lost a part, as long as that is no outage.
func (l *Lockfile) Lock(ctx context.Context, opts Options) (servers []*Server, verdict, err error) {
	servers, err = l.observe(ctx, opts)
	if err != nil {
		return nil, nil, err
	}
	changed := false
	for _, server := range servers {
		if err := l.checkPublic(server.Name); err != nil {
			server.markNotTried(err)
		}
		if len(opts.Names) == 0 {
			server.markUnreadParts()
		}
		if l.accept(server, opts.Compare) {
			changed = true
		}
	}
	if changed {
		err = l.Write()
	}
	return servers, errUnobserved(servers), err
}

// accept brings a server's entry up to what was observed, and reports whether it could.
func (l *Lockfile) accept(server *Server, opts compare.Options) bool {
	if server.Status == removed {
		delete(l.Servers, server.Name)
		return true
	}
	if server.Unknown != "" {
		server.Comparison = nil
		return false
	}
	locked := l.Servers[server.Name]
	if locked == nil {
		locked = new(Locked)
		l.Servers[server.Name] = locked
	}
	if locked.Observation == nil {
		server.Comparison = compare.Observations(nil, server.observation, opts)
	}
	normalize(server.observation)
	locked.Observation = server.observation
	return true
}

// normalize removes the time, and puts all that a server may send in any order into one order.
// Locking a server that has not changed then leaves the lockfile as it is.
func normalize(observation *surface.Observation) {
	observation.InspectedAt = ""
	for i, capability := range observation.Capabilities {
		isMCP := strings.HasPrefix(string(capability.Kind), string(surface.MCP)+".")
		if isMCP && capability.Definition != nil {
			observation.Capabilities[i].Definition = canon.Encode(capability.Normal())
		}
	}
	for i := range observation.Parts {
		server := &observation.Parts[i].Server
		for _, fact := range []*surface.Fact{&server.Identity, &server.Capabilities} {
			if fact.Value != nil {
				fact.Value = canon.Encode(fact.Decoded())
			}
		}
	}
}
