// Package observe looks at what a service exposes. It lists and reads, and never calls a tool, an
// operation or an agent. It needs the network and no key.
//
// [Prepare] turns a configured source into a [Job], and [Job.Run] or [Many] observes it. [File]
// makes an observation of a local file. Package [mcp] speaks to MCP servers, and package [discover]
// finds the documents and endpoints of a service. A [Package] is fetched by package install, and run
// by package sandbox. Package [oauth] signs in.
package observe

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/discover"
	"github.com/passport/passport/internal/observe/mcp"
)

// timeoutsPerObservation is how many request timeouts a whole observation may take. With the
// default timeout that is five minutes.
const timeoutsPerObservation = 10

// Run observes the job's service. A service that cannot be observed gives an observation that says
// so. There is an error only if the failure is ours: our guard refused the address, ctx ended, we could
// not sign in, or the service may have failed for want of a value that we kept back.
func (j *Job) Run(ctx context.Context) (*surface.Observation, error) {
	if j.Package != nil {
		return j.Package.observeChosen(ctx)
	}
	boundedCtx, cancel := context.WithTimeout(ctx, timeoutsPerObservation*j.endpoint.Timeout)
	defer cancel()
	sections, stderr, err := j.readSections(boundedCtx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}

	observer := surface.Observer{Authenticated: j.authenticated, Scopes: j.scopes}
	observation := known.Protocols.New(j.target, observer, sections...)
	observation.Consistency = consistency.Of(observation)
	mayLackSetting := j.mayLackSetting(observation)

	if err := j.checkPublishable(observation.Inventory); err != nil {
		refused := j.failedSection(sections[0].Name, err)
		observation = known.Protocols.New(j.target, observer, refused)
		if echo, ok := errors.AsType[*echoError](err); ok {
			observation.Echoed = echo.Variable
		}
	}
	if mayLackSetting {
		err := problem.Usagef("it did not answer without its credentials (%s)", observation.Status).Hintf(consentHint)
		return nil, &commandError{err: err, stderr: stderr}
	}
	observation.Stderr = stderr
	observation.AllowedPrivate = j.endpoint.AllowPrivate
	observation.InspectedAt = canon.FormatTime(j.now())
	return observation, nil
}

// mayLackSetting reports whether an observation may have failed because we kept a setting back.
// Such a failure must not be recorded against the service. A host that cannot be reached would have
// failed in any case.
func (j *Job) mayLackSetting(observation *surface.Observation) bool {
	isOutage := !j.isCommand() && observation.Status == surface.Unreachable
	return j.settingsWithheld && !observation.Conclusive && !isOutage
}

// readSections also returns what may be shown of the standard error of a command that failed.
func (j *Job) readSections(ctx context.Context) (sections []*surface.Section, stderr string, err error) {
	if !j.isCommand() {
		sections, err = j.crawl(ctx)
		return sections, "", err
	}
	section, output, err := j.readServer(ctx, nil)
	if err != nil {
		section = j.failedSection(surface.MCP, err)
	}
	if section.Reason != "" {
		stderr = j.showableStderr(output)
	}
	return []*surface.Section{section}, stderr, nil
}

func (j *Job) crawl(ctx context.Context) ([]*surface.Section, error) {
	header := http.Header{}
	for name, value := range j.endpoint.Headers {
		header.Set(name, value)
	}
	if j.endpoint.Token != "" {
		header.Set("Authorization", "Bearer "+j.endpoint.Token)
	}
	return discover.Crawl(ctx, discover.Options{
		URL:          j.endpoint.URL,
		Protocol:     j.protocol,
		AllowPrivate: j.endpoint.AllowPrivate,
		Timeout:      j.endpoint.Timeout,
		Header:       header,
		Probe:        j.probe,
		Publishable:  j.publishableChallenges,
	})
}

// checkPublishable refuses an inventory that gives away a secret, or that is too large to save.
// The whole inventory is refused, because blanking the secret out would make it a false record.
func (j *Job) checkPublishable(inventory surface.Inventory) error {
	data, err := canon.MarshalExact(inventory)
	if err != nil {
		return err
	}
	if echo, ok := j.hidden.Find(data); ok {
		return &mcp.Error{State: surface.Blocked, Err: &echoError{Echo: echo}}
	}
	if canon.IndentedSize(data) > surface.MaxInventorySize {
		err := fmt.Errorf("the inventory would take more than %d MiB to save", surface.MaxInventorySize>>20)
		return &mcp.Error{State: surface.Truncated, Err: err}
	}
	return nil
}

// An echoError reports that a server repeated a hidden value.
type echoError struct {
	target.Echo
}

func (e *echoError) Error() string {
	return "the server repeats " + e.What + ", so nothing that it said is kept"
}

// EchoHint returns the hint for an observation whose Echoed is set. The command allows that value.
func EchoHint(command ...string) string {
	return "if that may be published, this allows it: " + text.ShellWords(command...)
}
