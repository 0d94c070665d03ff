package gate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

// Options is how the servers are observed and compared.
type Options struct {
	Observe observe.Options
	Compare compare.Options
	Names   []string // empty for all
	// Progress is told of each server as it ends.
	Progress func(name string, done, of int)
}

// The statuses of a server that was not observed.
const (
	notTried = "not_tried"
	removed  = "removed" // from the config
)

// A Server is what became of one.
type Server struct {
	Name string `json:"server"`
	// Status is the observation's, or one of those above.
	Status surface.Status `json:"status"`
	// Unknown says why the server was not observed, or not all of it.
	Unknown    string             `json:"unknown,omitempty"`
	Hint       string             `json:"hint,omitempty"`
	Comparison *change.Comparison `json:"comparison"`

	observation *surface.Observation // if it is conclusive
	source      target.Source
	// incomparable is set if only one of the observation and the locked one had credentials.
	incomparable bool
	misuse       bool // it is Unknown for want of a flag or a variable
}

// observe looks at the servers, and compares each with what is locked.
func (l *Lockfile) observe(ctx context.Context, opts Options) ([]*Server, error) {
	listed, err := l.servers()
	if err != nil {
		return nil, err
	}
	known := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(listed)), maps.Keys(l.Servers)))))
	if len(known) == 0 {
		return nil, problem.Usagef("there are no servers").Hintf(`name a client's file with --config, or one server with "passport lock NAME --url URL"`)
	}
	for _, name := range opts.Names {
		if !slices.Contains(known, name) {
			return nil, problem.Usagef("there is no server %s", text.Quote(name)).Hintf("the servers are %s", text.ShellWords(known...))
		}
	}
	var servers []*Server
	var jobs []*observe.Job
	opts.Observe.Dir = l.dir()
	for _, name := range known {
		if len(opts.Names) > 0 && !slices.Contains(opts.Names, name) {
			continue
		}
		s, job := &Server{Name: name, Status: removed}, (*observe.Job)(nil)
		if entry, present := listed[name]; entry.Skipped != "" {
			s.notTried(errors.New(entry.Skipped))
		} else if present {
			s.source = entry.Source
			if job, err = observe.Prepare(entry.Source, entry.Withheld, opts.Observe); err != nil {
				s.notTried(err)
			}
		}
		servers, jobs = append(servers, s), append(jobs, job)
	}
	observe.Many(ctx, jobs, func(i int, o observe.Result) {
		if o.Err != nil {
			servers[i].notTried(o.Err)
		} else {
			servers[i].saw(o.Observation)
		}
		opts.Progress(servers[i].Name, o.Done, o.Of)
	})
	for _, s := range servers {
		s.compare(l.Servers[s.Name], opts.Compare)
	}
	return servers, ctx.Err()
}

func (s *Server) notTried(err error) {
	s.Status, s.Unknown, s.Hint, s.misuse = notTried, err.Error(), problem.HintOf(err), !errors.Is(err, target.ErrUnset)
}

func (s *Server) saw(o *surface.Observation) {
	if s.Status = o.Status; o.Conclusive {
		s.observation = o
	}
	if !o.Repeatable() {
		s.Unknown = cmp.Or(o.Reason, string(o.Status))
	}
}

func (s *Server) compare(locked *Locked, opts compare.Options) {
	only := func(code change.Code, class change.Class, message string) {
		s.Comparison = change.New(compare.RuleVersion, []change.Change{{Code: code, Class: class, EntityKind: change.EntityEndpoint, EntityID: s.Name, Reason: change.ReasonConfigChanged, Message: message}})
	}
	switch {
	case s.Status == removed:
		only(change.CodeEndpointRemoved, change.Breaking, "it is locked, and no longer in the project's config")
	case locked == nil || locked.Observation == nil:
		only(change.CodeEndpointNotLocked, change.Indeterminate, "it is in the project's config, and not yet locked")
	case s.observation == nil:
	case s.mayBeMislabelled(locked.Observation) && compare.SameParts(locked.Observation, s.observation):
		// Whoever made the locked observation, the server shows exactly what was reviewed.
		s.Comparison = compare.Observations(s.observation, s.observation, opts)
	default:
		s.incomparable = compare.ObserversDiffer(locked.Observation, s.observation)
		s.Comparison = compare.Observations(locked.Observation, s.observation, opts)
	}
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

// missParts makes a server unknown if a part that is locked was not read this time.
func (s *Server) missParts() {
	if s.Unknown != "" || s.Comparison == nil {
		return
	}
	if i := slices.IndexFunc(s.Comparison.Changes, change.Change.Unobserved); i >= 0 {
		c := s.Comparison.Changes[i]
		s.Status, s.Unknown = surface.Truncated, text.Visible(c.EntityID+": "+c.Message)
		s.Hint = "if that is for good, this accepts it: " + text.ShellWords("passport", "lock", s.Name)
	}
}

// unobserved returns the error for servers of which something is unknown, or nil.
func unobserved(servers []*Server) error {
	unknown := slices.DeleteFunc(slices.Clone(servers), func(s *Server) bool { return s.Unknown == "" })
	switch {
	case len(unknown) == 0:
		return nil
	case slices.ContainsFunc(unknown, func(s *Server) bool { return s.misuse }):
		return problem.Usagef("%s could not be tried", text.Count(len(unknown), "server"))
	case !slices.ContainsFunc(unknown, func(s *Server) bool { return !s.incomparable }):
		return problem.Unknownf("%s could not be compared with the lockfile", text.Count(len(unknown), "server"))
	}
	return problem.Unknownf("%s could not be observed in full", text.Count(len(unknown), "server")).Hintf(`"passport lock --exclude NAME" leaves out one that never can be`)
}

// Add makes a server of its own part of the project. It is written once it is locked.
func (l *Lockfile) Add(name string, s target.Source) error {
	if key, err := s.CheckPublic(); err != nil {
		return problem.Usagef("%s: %w", key, err)
	}
	if l.Servers[name] == nil {
		l.Servers[name] = new(Locked)
	}
	l.Servers[name].Source = &s
	return nil
}

// checkPublic refuses a server whose stored source has what may be a secret.
func (l *Lockfile) checkPublic(name string) error {
	locked := l.Servers[name]
	if locked == nil || locked.Source == nil {
		return nil
	}
	if key, err := locked.Source.CheckPublic(); err != nil {
		return problem.Usagef("%s.%s: %w", canon.Path("servers", name, "source"), key, err).
			Hintf("%s, with its --url or command, replaces it; change any secret that was committed", text.ShellWords("passport", "lock", name))
	}
	return nil
}

// Lock observes the servers and writes the lockfile. One that cannot be observed in
// full keeps its old entry, and is the verdict that is returned with the others.
// One that is named may have lost a part, as long as that is no outage.
func (l *Lockfile) Lock(ctx context.Context, opts Options) (servers []*Server, verdict, err error) {
	if servers, err = l.observe(ctx, opts); err != nil {
		return nil, nil, err
	}
	changed := false
	for _, s := range servers {
		if err := l.checkPublic(s.Name); err != nil {
			s.notTried(err)
		}
		if len(opts.Names) == 0 {
			s.missParts()
		}
		switch {
		case s.Status == removed:
			delete(l.Servers, s.Name)
		case s.Unknown != "":
			s.Comparison = nil
			continue
		case l.Servers[s.Name] == nil || l.Servers[s.Name].Observation == nil:
			s.Comparison = compare.Observations(nil, s.observation, opts.Compare)
			l.Servers[s.Name] = &Locked{Source: cmp.Or(l.Servers[s.Name], new(Locked)).Source, Observation: settled(s.observation)}
		default:
			l.Servers[s.Name].Observation = settled(s.observation)
		}
		changed = true
	}
	if changed {
		err = l.Write()
	}
	return servers, unobserved(servers), err
}

// settled leaves out what differs from one look to the next.
func settled(o *surface.Observation) *surface.Observation {
	o.InspectedAt = ""
	for i, c := range o.Capabilities {
		if c.Definition != nil && strings.HasPrefix(string(c.Kind), string(surface.MCP)+".") {
			o.Capabilities[i].Definition = canon.Encode(c.Normal())
		}
	}
	for i := range o.Parts {
		for _, f := range []*surface.Fact{&o.Parts[i].Server.Identity, &o.Parts[i].Server.Capabilities} {
			if f.Value != nil {
				f.Value = canon.Encode(f.Decoded())
			}
		}
	}
	return o
}
