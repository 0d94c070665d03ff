package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/localfile"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// Inspect observes what a user has just named on the command line. The source's URL may also be the
// name of a file. Its command may run, since the user typed it.
func Inspect(ctx context.Context, source target.Source, opts Options) (*surface.Observation, error) {
	isFile := source.URL != "" && !userfile.IsURL(source.URL) && !strings.HasPrefix(source.URL, "${")
	if isFile {
		return inspectFile(ctx, source.URL, source.Type)
	}
	if key, err := source.Check(); err != nil {
		return nil, problem.Usagef("%s: %w", key, err)
	}
	opts.AllowExec = opts.AllowExec || len(source.Command) > 0
	opts.AllowNetwork = source.Network
	job, err := Prepare(source, nil, opts)
	if err != nil {
		return nil, err
	}
	return job.Run(ctx)
}

func inspectFile(ctx context.Context, name, sourceType string) (*surface.Observation, error) {
	if _, err := known.OfType(sourceType); err != nil {
		return nil, problem.Usagef("type: %w", err)
	}
	file, err := localfile.Open(ctx, name, surface.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Usagef("%w", err).Hintf("a URL begins with https:// or http://")
	}
	if err != nil {
		return nil, err
	}
	observation, err := LocalFile(file, sourceType)
	if err != nil {
		return nil, userfile.Blame(name, err)
	}
	return observation, nil
}

// Verdict returns nil only if all that is at an address was read. An invalid document is a definite no.
func Verdict(observation *surface.Observation, address string) error {
	if observation.Status == surface.Invalid {
		name := cmp.Or(observation.Subject.InputURL, address)
		return problem.Invalidf("%w", CheckUsable(observation, name))
	}
	return CheckComplete(observation, "the service")
}

// CheckUsable refuses an invalid document, and a local one that is too large or of an unknown version.
func CheckUsable(observation *surface.Observation, name string) error {
	isLocal := observation.InspectedAt == ""
	isUnread := observation.Status == surface.TooLarge || observation.Status == surface.UnsupportedVersion
	if observation.Status == surface.Invalid || (isLocal && isUnread) {
		noun := known.Protocols.PartNoun(observation.Protocols[0].Name)
		return fmt.Errorf("%s: not a usable %s: %s", text.Visible(name), noun, text.Visible(observation.Reason))
	}
	return nil
}

// CheckComplete refuses an observation that is not of everything. The noun says what was observed.
func CheckComplete(observation *surface.Observation, noun string) error {
	if observation.Status == surface.Valid {
		return nil
	}
	err := problem.Unknownf("%s was not observed in full (%s): %s",
		noun, observation.Status, text.Visible(observation.Reason))
	switch {
	case observation.Echoed != "":
		return err.Hintf("if that may be published, add --allow-echo %s", observation.Echoed)
	case FailureHint(observation) != "":
		return err.Hintf("%s", FailureHint(observation))
	case mayNeedType(observation):
		return err.Hintf("for an MCP endpoint or a document at an unusual path, use --type %s", known.Types())
	case observation.ShowsOnlySignIn():
		command := []string{"passport", "login", observation.Subject.InputURL}
		if observation.AllowedPrivate {
			command = append(command, "--allow-private")
		}
		return err.Hintf("%s signs in; a job uses --client-id, --client-secret-env and --auth-issuer", text.ShellWords(command...))
	case observation.Status == surface.AuthRequired && !observation.Observer.Authenticated:
		return err.Hintf("--token-env names a variable that holds a bearer token")
	}
	return err
}

// mayNeedType reports whether a URL was read as an origin's page, and may be something else.
func mayNeedType(observation *surface.Observation) bool {
	readAsOrigin := len(observation.Parts) > 1 && observation.InspectedAt != ""
	if !readAsOrigin || observation.Status == surface.Unreachable {
		return false
	}
	isMissingPage := func(part surface.Part) bool { return part.ID == string(surface.WebMCP) && !part.Answered() }
	return observation.Status != surface.Truncated || slices.ContainsFunc(observation.Parts, isMissingPage)
}
