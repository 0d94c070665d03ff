package gate

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

// The statuses of a server that was not observed.
const (
	notTried   surface.Status = "not_tried"
	removed    surface.Status = "removed"     // It is locked, and has left the config.
	notStarted surface.Status = "not_started" // The lockfile does not pin what its config would launch.
	excluded   surface.Status = "excluded"
	disabled   surface.Status = "disabled"
)

// A Server is what a lock or a check found out about one server.
type Server struct {
	Name string `json:"server"`
	// Configs are the files that list it.
	Configs []string `json:"configs,omitempty"`
	// Status is the observation's, or one of those above.
	Status surface.Status `json:"status"`
	// Unknown says why the server was not observed, or not all of it.
	Unknown    string             `json:"unknown,omitempty"`
	Hint       string             `json:"hint,omitempty"`
	Comparison *change.Comparison `json:"comparison"`
	// Registry is absent unless a check has compared the server with a public log.
	Registry *Corroboration `json:"registry,omitzero"`

	// Echoed is [surface.Observation.Echoed].
	Echoed string `json:"-"`
	// Stderr is [surface.Observation.Stderr].
	Stderr string `json:"-"`

	// entry is nil for a server that has left the project.
	entry         *entry
	configChanges []change.Change
	job           *observe.Job
	// packaged is nil unless the server is observed as a package.
	packaged *packaged
	// notes become warnings.
	notes []string
	// observation is nil unless it was conclusive.
	observation *surface.Observation
	// incomparable is set if the observation and the locked one had different credentials or scopes.
	incomparable bool
	// listsAnew is set if its comparison with the locked observation does not show what it offers.
	listsAnew bool
	// isPassing is set if it was not observed for a reason that is no ground to exclude it.
	isPassing bool
	// badUsage is set if the server was not tried for want of a flag, or for a fault in its entry.
	badUsage bool
	// notSignedIn is set if the server was not tried because no token could be got.
	notSignedIn bool
}

func (s *Server) markNotTried(cause error) {
	s.Status = notTried
	s.Unknown = cause.Error()
	s.Hint = problem.HintOf(cause)
	s.notSignedIn = observe.IsSignInFailure(cause)
	s.isPassing = errors.Is(cause, target.ErrUnset) || s.notSignedIn
	s.badUsage = !s.isPassing
}

// markNotInstalled is for a package, whose index can fail through no fault of the user's.
func (s *Server) markNotInstalled(cause error) {
	s.markNotTried(cause)
	s.badUsage = problem.KindOf(cause) == problem.Usage
}

func (s *Server) markObserved(observation *surface.Observation) {
	s.Status = observation.Status
	s.Echoed = observation.Echoed
	s.Stderr = observation.Stderr
	if s.packaged != nil {
		// The pins say what was launched, without what an envFile holds. The runtime and the dependencies
		// are only this machine's and today's.
		observation.Subject = surface.Target{InputURL: s.packaged.source.Target().InputURL}
		observation.Package = nil
	}
	if observation.Status == surface.DidNotStart {
		s.Hint = `in the sandbox it has no network, and none of your files or variables; ` +
			s.lockCommand() + ` tries it with the first under --allow-network, and with all under --allow-exec`
	}
	if slices.ContainsFunc(observation.Protocols, hasUnreadMetadata) {
		s.isPassing = true
		s.Hint = "its resource metadata was not read; if that is an outage, try again later"
	}
	if observation.Conclusive {
		s.observation = observation
	}
	if !observation.Repeatable() {
		s.Unknown = cmp.Or(observation.Reason, string(observation.Status))
		s.Hint = strings.Trim(observe.FailureHint(observation)+"; "+s.Hint, "; ")
	}
}

func hasUnreadMetadata(p surface.Protocol) bool {
	return p.Access == surface.AuthRequired && p.Authorization != nil && p.Authorization.Metadata == surface.MetadataUnread
}

// mayNeedExcluding reports whether the server was not observed, and perhaps never can be.
func (s *Server) mayNeedExcluding() bool {
	return s.Unknown != "" && !s.incomparable && !s.isPassing
}

// compareWith sets the server's comparison, unless there is nothing to compare.
func (s *Server) compareWith(locked *Locked, opts compare.Options) {
	wasObserved := locked != nil && locked.Observation != nil
	observed := change.New(compare.RuleVersion, nil)
	switch {
	case s.observation == nil && s.Unknown != "" && len(s.configChanges) == 0:
		return
	case s.observation == nil || !wasObserved:
	case locked.mayBeMislabelled(s.entry.Source) && compare.SameParts(locked.Observation, s.observation):
		// Whoever made the locked observation, the server shows exactly what was reviewed.
	default:
		s.incomparable = compare.ObserversDiffer(locked.Observation, s.observation)
		s.listsAnew = listsAnew(locked.Observation, s.observation)
		observed = compareLocked(locked.Observation, s.observation, opts)
	}
	s.Comparison = observed.With(s.configChanges...)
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
	case s.Status == notStarted:
		return "not started, since the lockfile does not pin it"
	case s.Status == excluded && s.Comparison.State != change.Changed:
		return "excluded, so only its launch is pinned"
	case s.Status == disabled && s.Comparison.State != change.Changed:
		return "disabled, so only its launch is pinned"
	case s.Unknown == "" && s.observation != nil && s.observation.ShowsOnlySignIn():
		return s.Comparison.String() + "; it asks for a sign-in, so only its issuers and scopes are pinned"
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
	notSignedIn := 0
	badUsage := false
	for _, server := range servers {
		if server.Unknown == "" {
			continue
		}
		unknown++
		if server.incomparable {
			incomparable++
		}
		if server.notSignedIn {
			notSignedIn++
		}
		badUsage = badUsage || server.badUsage
	}
	count := text.Count(unknown, "server")
	switch {
	case unknown == 0:
		return nil
	case badUsage:
		return problem.Usagef("%s could not be tried", count)
	case notSignedIn == unknown:
		return problem.Unknownf("%s could not be signed in to", count)
	case incomparable == unknown:
		return problem.Unknownf("%s could not be compared with the lockfile", count)
	case !slices.ContainsFunc(servers, (*Server).mayNeedExcluding):
		return problem.Unknownf("%s could not be observed in full", count)
	}
	return problem.Unknownf("%s could not be observed in full", count).
		Hintf(`"passport lock --exclude NAME" leaves out one that never can be`)
}
