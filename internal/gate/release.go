package gate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

// A ReleasePin is the code that an npx or uvx command ran when it was locked. It leaves the dependencies
// out, since those change every day; a change that they make to the interface is still seen.
type ReleasePin struct {
	PURL string `json:"purl"`
	// Integrity has the digest of each file of the release, with spaces between them.
	Integrity string `json:"integrity"`
	Needs     need   `json:"needs,omitempty"`
}

// A need is what a package lacks in the plain sandbox. A lockfile only records it, and a flag grants it.
type need string

const (
	needsNothing need = ""
	needsNetwork need = "network"
	// needsExec means that the command is run as its client runs it, with the user's files and variables.
	needsExec need = "exec"
)

// A packaged is a server that is a package, while it is observed.
type packaged struct {
	source target.Source
	// pin is what the index offers now. Its need is the one that is being tried.
	pin ReleasePin
	// untried are the further needs that a lock may grant, in order.
	untried []need
}

// preparePackage asks the index what a server's command would run now, and sets the job that observes it.
// It reports false if the server is to be observed as any other command is.
func (l *Lockfile) preparePackage(ctx context.Context, s *Server, all Options, isAccepting bool) bool {
	opts := all.Observe
	source, isPackage := s.entry.Source.AsPackage()
	override := ""
	if isPackage {
		override = localOverride(l.folderOf(s.entry), source.PackageName())
		isPackage = override == ""
	} else if s.entry.Source.Package != "" {
		source = s.entry.Source
		isPackage = true
	}
	isCommand := len(s.entry.Source.Command) > 0
	var locked *ReleasePin
	if l.Servers[s.Name] != nil {
		locked = l.Servers[s.Name].Release
	}
	switch {
	case !isPackage && locked != nil && !isAccepting:
		message := "it no longer runs the release that is pinned: " + cmp.Or(override, "its command is no plain npx or uvx")
		s.withhold([]change.Change{configChange(s.Name, change.CodeLaunchChanged, change.Indeterminate, message)})
		return true
	case !isPackage:
		if override != "" && isAccepting {
			s.notes = append(s.notes, "it is an ordinary command, whose release is not pinned: "+override)
		}
		return false
	case locked == nil && !isAccepting && isCommand:
		s.notes = append(s.notes, `its release is not pinned until you run "passport lock"`)
		return false
	}

	pin, confinement, err := pinNow(ctx, source, opts)
	isUnlisted := errors.Is(err, fs.ErrNotExist) || problem.KindOf(err) == problem.Usage
	if isUnlisted && isAccepting && isCommand && opts.AllowExec && locked == nil {
		s.notes = append(s.notes, "its release is not pinned: "+err.Error())
		return false
	}
	if err != nil {
		s.markNotInstalled(err)
		return true
	}

	s.packaged = &packaged{source: source, pin: pin}
	if source.Network {
		s.packaged.pin.Needs = needsNetwork
	}
	if isAccepting {
		s.packaged.untried = furtherNeeds(opts, source, isCommand)
		// A flag may be there for another server. So a new release that will not start gets no more than
		// the last one had, unless the user names it.
		if locked != nil && len(all.Names) == 0 {
			s.packaged.untried = slices.DeleteFunc(s.packaged.untried, func(n need) bool { return n != locked.Needs })
		}
		s.prepareAsNeeded(opts)
		return true
	}

	if locked != nil {
		s.packaged.pin.Needs = locked.Needs
	}
	changes := releaseChanges(s.Name, locked, &s.packaged.pin)
	isConfined := confinement != surface.NoSandbox && s.packaged.pin.Needs == needsNothing
	if len(changes) > 0 && !isConfined {
		s.withhold(changes) // Code that nobody has reviewed gets neither the user's rights nor the network.
		return true
	}
	s.configChanges = append(s.configChanges, changes...)
	s.prepareAsNeeded(opts)
	return true
}

// folderOf returns where a server's command runs.
func (l *Lockfile) folderOf(e *entry) string {
	if filepath.IsAbs(e.Source.Dir) {
		return e.Source.Dir
	}
	return filepath.Join(l.dir(), e.Source.Dir)
}

// pinNow returns the release that a package's name stands for, and what would confine it. It runs nothing.
func pinNow(ctx context.Context, source target.Source, opts observe.Options) (ReleasePin, surface.Sandbox, error) {
	source.Network = false
	job, err := observe.Prepare(source, nil, opts)
	if err != nil {
		return ReleasePin{}, "", err
	}
	chosen, err := job.Package.Chosen(ctx)
	if err != nil {
		return ReleasePin{}, "", err
	}
	pin := ReleasePin{PURL: chosen.Name.PURL(), Integrity: strings.Join(slices.Sorted(slices.Values(chosen.Digests)), " ")}
	return pin, job.Package.Sandbox(), nil
}

// furtherNeeds returns what the user's flags grant to a package that does not answer without it.
func furtherNeeds(opts observe.Options, source target.Source, isCommand bool) []need {
	var needs []need
	if opts.AllowNetwork && !source.Network {
		needs = append(needs, needsNetwork)
	}
	if opts.AllowExec && isCommand {
		needs = append(needs, needsExec)
	}
	return needs
}

// prepareAsNeeded sets the job that grants a package its need, if the user's flags do.
func (s *Server) prepareAsNeeded(opts observe.Options) {
	if s.packaged.pin.Needs == needsExec {
		// The command must run the very release that is pinned, from the index that was asked about it.
		source := s.entry.Source
		invocation, _ := release.FromCommand(source.Command) // It has been recognized before.
		invocation.Name = invocation.Name.At(releaseIn(s.packaged.pin.PURL))
		source.Command = invocation.Command()
		opts.PassOn = indexVariables(opts.Env, invocation.Name)
		s.prepare(source, opts)
		return
	}
	source := s.packaged.source
	source.Network = s.packaged.pin.Needs == needsNetwork
	opts.AsOfToday = true
	s.prepare(source, opts)
}

// indexVariables returns those of the user's variables that tell npm or uv where its index is.
func indexVariables(environment env.Env, name release.Name) []string {
	names := []string{"UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_CONFIG_FILE", "XDG_CONFIG_HOME"}
	if name.Ecosystem == release.NPM {
		names = []string{"npm_config_" + name.Scope() + ":registry"}
		for _, setting := range []string{"npm_config_registry", "npm_config_userconfig", "npm_config_globalconfig"} {
			names = append(names, setting, strings.ToUpper(setting))
		}
	}
	var variables []string
	for _, name := range names {
		value, isSet := environment(name)
		if isSet {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

// prepareAgain sets the next job of a package that has offered nothing so far, and reports whether there is one.
func (s *Server) prepareAgain(opts observe.Options) bool {
	hasAnswered := s.Unknown == "" && s.observation != nil && len(s.observation.Capabilities) > 0
	if s.packaged == nil || hasAnswered || s.Status == notTried || len(s.packaged.untried) == 0 {
		return false
	}
	s.packaged.pin.Needs = s.packaged.untried[0]
	s.packaged.untried = s.packaged.untried[1:]
	*s = Server{Name: s.Name, Configs: s.Configs, entry: s.entry, configChanges: s.configChanges, packaged: s.packaged}
	s.prepareAsNeeded(opts)
	return s.job != nil
}

// withhold leaves a server unstarted because of some changes.
func (s *Server) withhold(changes []change.Change) {
	s.Status = notStarted
	s.configChanges = append(s.configChanges, changes...)
}

// releaseChanges compares two pins. Either may be nil.
func releaseChanges(server string, old, current *ReleasePin) []change.Change {
	if old == nil {
		return nil
	}
	now := *cmp.Or(current, &ReleasePin{})
	changed := func(reason change.Reason, member, before, after, message string) change.Change {
		found := configChange(server, change.CodeReleaseChanged, change.Indeterminate, message)
		found.Reason = reason
		found.Path = canon.Path("package", member)
		found.Before = canon.Encode(before)
		found.After = canon.Encode(after)
		return found
	}

	var changes []change.Change
	switch {
	case current == nil:
		return []change.Change{changed(change.ReasonConfigChanged, "purl", old.PURL, "", "its code no longer comes from the index")}
	case old.PURL != now.PURL:
		// The digest is part of what is shown, so that a waiver covers only the code that was reviewed.
		message := "it runs another release, " + releaseIn(now.PURL) + " in place of " + releaseIn(old.PURL)
		changes = append(changes, changed(change.ReasonOtherRelease, "integrity", old.Integrity, now.Integrity, message))
	case !sameFiles(strings.Fields(old.Integrity), strings.Fields(now.Integrity)):
		message := "release " + releaseIn(now.PURL) + " has other files than when it was locked"
		changes = append(changes, changed(change.ReasonDigestChanged, "integrity", old.Integrity, now.Integrity, message))
	}
	if old.Needs != now.Needs {
		changes = append(changes, changed(change.ReasonConfigChanged, "needs", string(old.Needs), string(now.Needs), "it is confined in another way"))
	}
	return changes
}

// firstPins returns a change for each thing that a lockfile pins of a server and an earlier one did not, as
// happens when one of version 1 is locked again. Nobody has reviewed those yet.
func firstPins(server string, old, current pins) []change.Change {
	var changes []change.Change
	add := func(code change.Code, member string, value any) {
		pinned := configChange(server, code, change.Informational, "its "+member+" is pinned for the first time")
		pinned.Unreviewed = true
		pinned.Path = canon.Path(member)
		pinned.After = canon.Encode(value)
		changes = append(changes, pinned)
	}
	if old.Launch == nil && old.Source == nil && current.Launch != nil {
		add(change.CodeLaunchChanged, "launch", current.Launch)
	}
	if old.Release == nil && current.Release != nil {
		add(change.CodeReleaseChanged, "package", current.Release)
	}
	return changes
}

// sameFiles compares two lists of digests by the strongest algorithm that both have, since mirrors differ
// in which they give.
func sameFiles(old, current []string) bool {
	for _, digest := range slices.Backward(slices.Sorted(slices.Values(old))) {
		listed := release.DigestsLike(current, digest)
		if len(listed) > 0 {
			return slices.Equal(release.DigestsLike(old, digest), listed)
		}
	}
	return len(old) == 0 && len(current) == 0
}

// releaseIn returns the version in a pin, which someone may have edited.
func releaseIn(purl string) string {
	name, _ := release.Parse(purl)
	return cmp.Or(name.Version, "none")
}

// packageWarnings says what a lock leaves open about a server that is a package.
func (s *Server) packageWarnings() []string {
	var warnings []string
	invocation, isPackage := release.FromCommand(s.entry.Source.Command)
	if isPackage && !invocation.Name.IsExact() {
		warning := "its version is not pinned, so a client runs each new release of " + invocation.Name.Package + " unreviewed"
		if s.packaged != nil {
			warning += "; write " + invocation.Name.Package + "@" + releaseIn(s.packaged.pin.PURL) + " in its command"
		}
		warnings = append(warnings, warning)
	}
	variables := s.entry.Source.Variables()
	if s.packaged != nil && s.packaged.pin.Needs != needsExec && len(variables) > 0 {
		warnings = append(warnings, "it was observed with a default or a placeholder for "+strings.Join(variables, ", ")+
			"; write out any value that chooses its tools")
	}
	if s.packaged != nil && s.packaged.pin.Needs == needsExec {
		warnings = append(warnings, "it lists nothing in the sandbox, so it was run with your rights, and a check needs --allow-exec")
	}
	if s.packaged != nil && s.packaged.pin.Needs == needsNetwork {
		warnings = append(warnings, "it was given the network, so a check needs --allow-network")
	}
	return warnings
}
