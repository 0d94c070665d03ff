package gate

import (
	"bytes"
	"context"
	"os"
	"slices"

	"github.com/passport/passport/internal/base/localfile"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
)

// A LockDiff is what changed between two lockfiles. Its summary counts the changes of all servers.
type LockDiff struct {
	change.Summary
	Servers []ServerDiff `json:"servers"`
}

// A ServerDiff is what changed in one server.
type ServerDiff struct {
	Name       string             `json:"server"`
	Comparison *change.Comparison `json:"comparison"`

	// added is set if only the new lockfile has observed the server.
	added *Locked
	// relisted is the new observation, if the comparison does not show what it offers.
	relisted     *surface.Observation
	incomparable bool
}

// ReadIfLockfile returns the lockfile that a side of a diff names, or nil if that is something else.
// It leaves a file that cannot be read to whoever reads it next, and so does a pipe, which can be read once.
func ReadIfLockfile(ctx context.Context, name string) (*Lockfile, error) {
	if info, err := os.Stat(name); userfile.IsURL(name) || release.IsName(name) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	file, err := localfile.Open(ctx, name, MaxLockfileSize)
	if err != nil || !bytes.Contains(file.Data, []byte(`"lockfile_version"`)) || versionOf(file.Data) == 0 {
		return nil, nil
	}
	return Parse(name, file.Data)
}

// DiffLockfiles compares two lockfiles, server by server. It observes nothing.
func DiffLockfiles(old, current *Lockfile, opts compare.Options) *LockDiff {
	d := new(LockDiff)
	var all []change.Change
	for _, name := range change.Names(old.Servers, current.Servers) {
		server := diffServer(name, old.Servers[name], current.Servers[name], opts)
		server.addClientChanges(old.Clients[name], current.Clients[name])
		all = append(all, server.Comparison.Changes...)
		d.Servers = append(d.Servers, server)
	}
	d.Summary = change.New(compare.RuleVersion, all).Summary
	return d
}

func diffServer(name string, old, current *Locked, opts compare.Options) ServerDiff {
	d := ServerDiff{Name: name}
	var changes []change.Change
	if old != nil && current != nil {
		changes = slices.Concat(pinChanges(name, old.pins, current.pins), firstPins(name, old.pins, current.pins),
			releaseChanges(name, old.Release, current.Release))
	}
	wasObserved := old != nil && old.Observation != nil
	isObserved := current != nil && current.Observation != nil

	observed := change.New(compare.RuleVersion, nil)
	switch {
	case wasObserved && isObserved:
		observed = compareLocked(old.Observation, current.Observation, opts)
		d.incomparable = compare.ObserversDiffer(old.Observation, current.Observation)
		if listsAnew(old.Observation, current.Observation) {
			d.relisted = current.Observation
		}
	case wasObserved:
		changes = append(changes, configChange(name, change.CodeEndpointRemoved, change.Breaking, "its interface is no longer locked"))
	case current == nil:
		changes = append(changes, configChange(name, change.CodeEndpointRemoved, change.Informational, "its launch is no longer pinned"))
	case old == nil || isObserved:
		addition := configChange(name, change.CodeEndpointAdded, change.NonBreaking, "it is newly locked")
		addition.Unreviewed = true
		changes = append(changes, addition)
		d.added = current
	}
	d.Comparison = observed.With(changes...)
	return d
}

// pinChanges compares how two lockfiles say that a server is launched.
func pinChanges(name string, old, current pins) []change.Change {
	old.Release = nil
	current.Release = nil
	switch {
	case old.Launch != nil && current.Launch != nil:
		return launchChanges(name, old.Launch, current.Launch, old.Launch.Differences(*current.Launch))
	case old.Launch == nil && old.Source == nil:
		return nil // The old lockfile pinned nothing.
	}
	return memberChanges(name, old, current)
}

// memberChanges returns a change for each member in which two sets of a server's settings differ.
func memberChanges(name string, old, current any) []change.Change {
	before, _ := membersOf(old) // Settings hold only text.
	after, _ := membersOf(current)
	differing := slices.DeleteFunc(change.Names(before, after), func(member string) bool {
		return change.Member(before, member).Equal(change.Member(after, member))
	})
	return launchChanges(name, old, current, differing)
}

// Report lists the changes of each server that has any.
func (d *LockDiff) Report(style report.Style) string {
	p := &page{style: style}
	for _, server := range d.Servers {
		if server.Comparison.State != change.Changed {
			continue
		}
		p.server(server.Name, server.Comparison.String())
		p.WriteString(style.Changes(server.Comparison.Changes, server.Comparison.Notes))
		if server.added != nil {
			p.newServer(server.added)
		}
		if server.relisted != nil {
			p.line("Now pinned:")
			p.offers(server.relisted)
		}
	}
	p.line("%s", d.Summary)
	return p.String()
}

// Err returns the verdict at a threshold.
func (d *LockDiff) Err(threshold change.Class) error {
	if d.Highest.AtLeast(threshold) {
		return problem.Invalidf("the highest class of change is: %s", d.Highest.Words())
	}
	for _, server := range d.Servers {
		if server.incomparable {
			return problem.Unknownf("%s had other credentials or scopes in each lockfile, so it was not compared", text.Quote(server.Name))
		}
	}
	return nil
}
