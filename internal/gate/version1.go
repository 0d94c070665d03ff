package gate

// Release 0.1.0 wrote lockfiles of version 1. They name one config, hold each observation whole, and
// pin no launch. "passport lock" rewrites them as the current version.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// foundByVersion1 are the configs that release 0.1.0 found by itself. The user named any other.
var foundByVersion1 = []string{".mcp.json", ".vscode/mcp.json", ".cursor/mcp.json", "mcp.json"}

func (l *Lockfile) parseVersion1(data []byte) error {
	var stored struct {
		Version   int      `json:"lockfile_version"`
		Config    string   `json:"config"`
		Excluded  []string `json:"excluded"`
		AllowEcho []string `json:"allow_echo"`
		Servers   map[string]struct {
			Source      *target.Source       `json:"source"`
			Observation *surface.Observation `json:"observation"`
		} `json:"servers"`
	}
	if err := canon.Unmarshal(data, &stored); err != nil {
		return err
	}
	l.settings = settings{Version: 1, Excluded: stored.Excluded, AllowEcho: stored.AllowEcho}
	l.ProjectConfigs = slices.Contains(foundByVersion1, stored.Config)
	if stored.Config != "" && !l.ProjectConfigs {
		l.Configs = []string{stored.Config}
	}

	for _, name := range slices.Sorted(maps.Keys(stored.Servers)) {
		entry := stored.Servers[name]
		if entry.Observation == nil {
			return fmt.Errorf("%s: there is no observation", canon.Path("servers", name))
		}
		observation, err := known.Protocols.Rederive(entry.Observation)
		if err != nil {
			return fmt.Errorf("%s: %w", canon.Path("servers", name, "observation"), err)
		}
		// That release sent these settings, and recorded them as no credentials.
		if entry.Source != nil && entry.Source.HasHiddenSettings() {
			observation.Observer.Authenticated = true
			observation.Fingerprints.Passport = observation.Fingerprint()
		}
		l.Servers[name] = &Locked{pins: pins{Source: entry.Source}, Observation: observation}
	}
	return nil
}

// targetDifferences stands in for [clientconfig.Launch.Differences] where all that is known of a launch
// is the target of its observation. What that withheld cannot be compared.
func targetDifferences(locked surface.Target, server clientconfig.Server) []string {
	var withheld []string
	for name, value := range server.Withheld {
		withheld = append(withheld, "${"+name+"}", value)
	}
	restore := strings.NewReplacer(withheld...)
	matches := func(old, current string) bool {
		wasWithheld := strings.Contains(old, "${") && strings.Contains(current, "${")
		return wasWithheld || old == current || old == restore.Replace(current)
	}

	current := server.Source.Target()
	var members []string
	if !slices.EqualFunc(locked.Command, current.Command, matches) {
		members = append(members, "command")
	}
	if !matches(locked.InputURL, current.InputURL) || locked.Origin != current.Origin && current.Origin != "" {
		members = append(members, "url")
	}
	return members
}

// mayBeMislabelled reports whether release 0.1.0 may have locked a server with today's settings and
// another word on credentials. It counted every header of a config as one, and no variable elsewhere.
func (locked *Locked) mayBeMislabelled(source target.Source) bool {
	if locked.Launch != nil {
		return false
	}
	if locked.Observation.Observer.Authenticated {
		return len(source.Headers) > 0
	}
	return source.HasHiddenSettings() || locked.Observation.Subject.NamesVariable()
}
