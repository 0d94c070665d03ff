package gate

import (
	"cmp"
	"errors"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// The statuses of a server that was not observed.
const (
	notTried surface.Status = "not_tried"
	removed  surface.Status = "removed" // It is locked, and has left the config.
)

// A Server is what a lock or a check found out about one server.
type Server struct {
	Name string `json:"server"`
	// Status is the observation's, or one of those above.
	Status surface.Status `json:"status"`
	// Unknown says why the server was not observed, or not all of it.
	Unknown    string             `json:"unknown,omitempty"`
	Hint       string             `json:"hint,omitempty"`
	Comparison *change.Comparison `json:"comparison"`

	// Echoed is [surface.Observation.Echoed].
	Echoed string `json:"-"`

	source target.Source
	// observation is nil unless it was conclusive.
	observation *surface.Observation
	// incomparable is set if only one of the observation and the locked one had credentials.
	incomparable bool
	// badUsage is set if the server was not tried for want of a flag, or for a fault in its entry.
	badUsage bool
}

func (s *Server) markNotTried(cause error) {
	s.Status = notTried
	s.Unknown = cause.Error()
	s.Hint = problem.HintOf(cause)
	s.badUsage = !errors.Is(cause, target.ErrUnset)
}

func (s *Server) markObserved(observation *surface.Observation) {
	s.Status = observation.Status
	s.Echoed = observation.Echoed
	if observation.Conclusive {
		s.observation = observation
	}
	if !observation.Repeatable() {
		s.Unknown = cmp.Or(observation.Reason, string(observation.Status))
	}
}

// compareWith sets the server's comparison, unless there is no observation to compare.
func (s *Server) compareWith(locked *Locked, opts compare.Options) {
	switch {
	case s.Status == removed:
		s.Comparison = s.configChange(change.CodeEndpointRemoved, change.Breaking,
			"it is locked, and no longer in the project's config")
	case locked == nil || locked.Observation == nil:
		s.Comparison = s.configChange(change.CodeEndpointNotLocked, change.Indeterminate,
			"it is in the project's config, and not yet locked")
	case s.observation == nil:
		return
	case s.mayBeMislabelled(locked.Observation) && compare.SameParts(locked.Observation, s.observation):
		// Whoever made the locked observation, the server shows exactly what was reviewed.
		s.Comparison = compare.Observations(s.observation, s.observation, opts)
	default:
		s.incomparable = compare.ObserversDiffer(locked.Observation, s.observation)
		s.Comparison = compare.Observations(locked.Observation, s.observation, opts)
	}
}

// configChange returns the comparison of a server that only one of the config and the lockfile has.
func (s *Server) configChange(code change.Code, class change.Class, message string) *change.Comparison {
	return change.New(compare.RuleVersion, []change.Change{{
		Code:       code,
		Class:      class,
		EntityKind: change.EntityEndpoint,
		EntityID:   s.Name,
		Reason:     change.ReasonConfigChanged,
		Message:    message,
	}})
}

// mayBeMislabelled reports whether release 0.1.0 may have locked the server with today's
// settings and another word on credentials. It counted every header of a config as one,
// and no variable elsewhere.
func (s *Server) mayBeMislabelled(locked *surface.Observation) bool {
	if locked.Observer.Authenticated {
		return len(s.source.Headers) > 0
	}
	return s.source.HasHiddenSettings() || locked.Subject.NamesVariable()
}

// markUnreadParts makes a server unknown if a part that is locked was not read this time.
func (s *Server) markUnreadParts() {
	if s.Unknown != "" || s.Comparison == nil {
		return
	}
	for _, c := range s.Comparison.Changes {
		if c.Unobserved() {
			s.Status = surface.Truncated
			s.Unknown = text.Visible(c.EntityID + ": " + c.Message)
			s.Hint = "if that is for good, this accepts it: " + s.lockCommand()
			return
		}
	}
}

func (s *Server) lockCommand() string { return text.ShellWords("passport", "lock", s.Name) }

// Summary says in a few of our own words what became of a server.
func (s *Server) Summary() string {
	switch {
	case s.Unknown == "":
		return s.Comparison.String()
	case s.Status == notTried:
		return "not tried"
	case s.incomparable:
		return "not compared"
	case s.observation != nil:
		return "not observed in full (" + string(s.Status) + ")"
	}
	return "could not be read (" + string(s.Status) + ")"
}

// errUnobserved returns the error for servers of which something is unknown, or nil.
func errUnobserved(servers []*Server) error {
	unknown := 0
	incomparable := 0
	badUsage := false
	for _, server := range servers {
		if server.Unknown == "" {
			continue
		}
		unknown++
		if server.incomparable {
			incomparable++
		}
		badUsage = badUsage || server.badUsage
	}
	count := text.Count(unknown, "server")
	switch {
	case unknown == 0:
		return nil
	case badUsage:
		return problem.Usagef("%s could not be tried", count)
	case incomparable == unknown:
		return problem.Unknownf("%s could not be compared with the lockfile", count)
	}
	return problem.Unknownf("%s could not be observed in full", count).
		Hintf(`"passport lock --exclude NAME" leaves out one that never can be`)
}
