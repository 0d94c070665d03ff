package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/observe/oauth"
)

// LoginOptions say what becomes of a login that is stored for a service.
type LoginOptions struct {
	// Skip leaves the login unused.
	Skip bool
	// Needed is set if the service was last observed with a login. To observe it without one would
	// look like a change, so it is an error if there is none.
	Needed bool
	// Name is what "passport login" calls a server of a client's config, or "".
	Name string
}

// A signInError is a failure to get a token that works. It says nothing about what the service offers.
type signInError struct{ error }

func (e signInError) Unwrap() error { return e.error }

// IsSignInFailure reports whether a service went unobserved because its login has expired, or because its
// issuer did not give a token. A fault in the user's settings does not count.
func IsSignInFailure(err error) bool {
	_, ok := errors.AsType[signInError](err)
	return ok && problem.KindOf(err) != problem.Usage
}

// prepareGrant gives a job the means to get a token, if its source has client credentials or a login.
func (j *Job) prepareGrant(source target.Source, resolved *target.Resolved, opts Options) error {
	var err error
	switch {
	case source.HasClient():
		j.grant, err = j.clientGrant(source, resolved, opts)
	case source.MayUseLogin() && !opts.Anonymous && !opts.Login.Skip && j.endpoint.URL.User == nil:
		j.grant, err = j.storedGrant(source, opts)
	}
	if err != nil {
		return signInError{err}
	}
	if j.grant != nil {
		// A token is for one endpoint, so nothing else on its origin is looked for.
		j.protocol = surface.MCP
		j.authenticated = true
	}
	return nil
}

// ClientOf returns the client of a source whose variables are filled in.
func ClientOf(resolved *target.Resolved) (oauth.Client, error) {
	client := oauth.Client{ID: resolved.ClientID, Secret: resolved.ClientSecret, Key: resolved.ClientKey}
	if err := oauth.CheckKey(client.Key); err != nil {
		return oauth.Client{}, problem.Usagef("%s: %w", resolved.ClientKeyEnv, err)
	}
	return client, nil
}

func (j *Job) clientGrant(source target.Source, resolved *target.Resolved, opts Options) (oauth.Grant, error) {
	if err := oauth.CheckBoundIssuer(opts.Env, source.CredentialEnv(), source.AuthIssuer); err != nil {
		return nil, err
	}
	client, err := ClientOf(resolved)
	if err != nil {
		return nil, err
	}
	return &oauth.ClientCredentials{
		Endpoint:     j.endpoint.URL,
		Client:       client,
		Issuer:       source.AuthIssuer,
		AllowPrivate: j.endpoint.AllowPrivate,
		Scopes:       source.Scopes,
		Timeout:      j.endpoint.Timeout,
	}, nil
}

// storedGrant returns nil if there is no login for the job's endpoint.
func (j *Job) storedGrant(source target.Source, opts Options) (oauth.Grant, error) {
	store := oauth.OpenStore(opts.Env)
	login, err := store.Load(j.endpoint.URL)
	switch {
	case err != nil:
		return nil, err
	case login == nil && opts.Login.Needed:
		return nil, problem.Unknownf("it was last observed after a sign-in, and there is no login here").
			Hintf("this signs in: %s", text.ShellWords(j.loginCommand(source, opts)...))
	case login == nil:
		return nil, nil
	}
	return &oauth.StoredGrant{
		Store:    store,
		Endpoint: j.endpoint.URL,
		Login:    login,
		Command:  j.loginCommand(source, opts),
		Timeout:  j.endpoint.Timeout,
	}, nil
}

func (j *Job) loginCommand(source target.Source, opts Options) []string {
	address := source.PublicURL()
	if strings.Contains(address, "${") {
		address = cmp.Or(opts.Login.Name, address)
	}
	command := []string{"passport", "login", address}
	if j.endpoint.AllowPrivate {
		command = append(command, "--allow-private")
	}
	return command
}

// approach asks an endpoint for a session without a token, and returns what it publishes about signing in,
// with any refusal. Nothing is published if that is an outage, or is our guard's refusal.
func (j *Job) approach(ctx context.Context, u *url.URL) (*surface.Authorization, error) {
	client, _, refusal := j.connect(ctx, u)
	client.Close(ctx)
	if refusal != nil && (errors.Is(refusal, safehttp.ErrBlocked) || mcp.Detail(refusal).IsOutage()) {
		return nil, refusal
	}
	lookup := j.lookup(u, refusal)
	lookup.Roam = true
	return lookup.Published(ctx), refusal
}

// probeSignedIn is [Job.probe] for a job that has a grant. What the server publishes is read first, so
// that no credential is sent once the server has named another issuer.
func (j *Job) probeSignedIn(ctx context.Context, u *url.URL) (*surface.Section, error) {
	j.watchGrant()
	published, failure := j.approach(ctx, u)
	if published == nil {
		return j.sectionOf(ctx, u, nil, failure)
	}

	section, failure, err := j.readWithToken(ctx, u, published, failure == nil)
	if err != nil {
		return nil, signInError{err}
	}
	if failure == nil {
		section.Authorization = j.publishableAuthorization(published)
	}
	return j.sectionOf(ctx, u, section, failure)
}

// readWithToken returns the server's section or else its failure. The error is a failure to sign in. A
// server that is open has begun a session without a token.
func (j *Job) readWithToken(ctx context.Context, u *url.URL, published *surface.Authorization, isOpen bool) (section *surface.Section, failure, err error) {
	// A token may be revoked before it expires, so one that is refused or may be ignored is replaced, once.
	refused := ""
	for attempt := range 2 {
		token, err := j.grant.Token(ctx, published, refused)
		j.watchGrant()
		if err != nil {
			return nil, nil, j.withoutSecrets(err)
		}
		if _, repeatsSecret := j.hidden.Find([]byte(strings.Join(token.Scopes, " "))); repeatsSecret {
			return nil, nil, problem.Unknownf("the scopes that the issuer granted repeat a secret, so nothing is kept")
		}
		j.scopes = token.Scopes

		withToken := *j
		withToken.endpoint.Token = token.Access
		section, failure = withToken.readServerWhole(ctx, u)
		isRefused := failure != nil && mcp.StateOf(failure) == surface.AuthRequired
		isInDoubt := attempt == 0 && failure == nil && isOpen && j.grant.CanConfirm() && !j.showsMoreThanToAnyone(ctx, u, section)
		if !isRefused && !isInDoubt {
			return section, failure, j.withoutSecrets(j.checkScopesSuffice(failure))
		}
		refused = token.Access
	}
	return nil, nil, problem.Unknownf("the server refuses the token that its issuer gave").Hintf("%s", j.grant.Hint(nil))
}

// showsMoreThanToAnyone reports whether a listing proves that its token was accepted. Some servers take a dead
// token for none, and list what is public. Only names count, since a text may differ at every listing.
func (j *Job) showsMoreThanToAnyone(ctx context.Context, u *url.URL, signedIn *surface.Section) bool {
	public, failure := j.readServerWhole(ctx, u)
	if failure != nil {
		return mcp.StateOf(failure) == surface.AuthRequired
	}
	type name struct {
		kind surface.CapabilityKind
		key  string
	}
	isPublic := map[name]bool{}
	for _, c := range public.Capabilities {
		isPublic[name{kind: c.Kind, key: c.Key}] = true
	}
	return slices.ContainsFunc(signedIn.Capabilities, func(c surface.Capability) bool {
		return !isPublic[name{kind: c.Kind, key: c.Key}] && public.List(c.Kind).Status != surface.Incomplete
	})
}

// checkScopesSuffice turns a refusal for want of scopes into an error that says how to get them.
func (j *Job) checkScopesSuffice(failure error) error {
	if failure == nil || mcp.Detail(failure).HTTPStatus != http.StatusForbidden {
		return nil
	}
	params := oauth.BearerParams(challengeOf(failure))
	if params["error"] != "insufficient_scope" {
		return nil
	}
	scopes := slices.DeleteFunc(strings.Fields(params["scope"]), func(scope string) bool { return !surface.IsScope(scope) })
	return problem.Unknownf("the server wants more scopes than were granted: %s", text.Quote(strings.Join(scopes, " "))).
		Hintf("%s", j.grant.Hint(scopes))
}

// tokenName stands where the name of a variable would, in what is said of a token that is repeated.
const tokenName = "the OAuth grant"

func (j *Job) watchGrant() {
	watchSecrets(j.hidden, j.grant.Secrets())
}

func watchSecrets(hidden *target.Watchlist, secrets []string) {
	for _, secret := range secrets {
		if secret != "" {
			hidden.AddToken(tokenName, secret)
		}
	}
}

// withoutSecrets replaces an error that quotes a secret, as one may that quotes a server's metadata.
func (j *Job) withoutSecrets(err error) error {
	if err == nil {
		return nil
	}
	echo, found := j.hidden.Find(fmt.Appendln(nil, err, problem.HintOf(err)))
	if !found {
		return err
	}
	return problem.Unknownf("the sign-in failed, and the reason is not shown because it repeats %s", echo.What).
		Hintf("%s", j.grant.Hint(nil))
}

// SignIn takes a person through their browser to sign in to a source's endpoint, and stores the login. It
// fills in the members of the sign-in that follow from the source and the options.
func SignIn(ctx context.Context, source target.Source, withheld map[string]string, signIn oauth.SignIn, opts Options) (*oauth.Login, error) {
	opts.Login.Skip = true
	job, err := Prepare(source, withheld, opts)
	if err != nil {
		return nil, err
	}
	store := oauth.OpenStore(opts.Env)
	if err := store.Prepare(); err != nil {
		return nil, err
	}
	signIn.Endpoint = job.endpoint.URL
	signIn.AllowPrivate = job.endpoint.AllowPrivate
	signIn.Timeout = job.endpoint.Timeout
	signIn.Previous, _ = store.Load(signIn.Endpoint) // One that cannot be used is replaced.

	published, refusal := job.approach(ctx, signIn.Endpoint)
	if published == nil {
		return nil, fmt.Errorf("the server was not reached: %w", refusal)
	}
	if refusal != nil && mcp.StateOf(refusal) == surface.NotMCP {
		return nil, problem.Unknownf("nothing there asks for a sign-in: %w", refusal)
	}
	login, err := signIn.Run(ctx, published)
	if err != nil {
		return nil, err
	}
	return login, store.Save(ctx, login)
}

// SignOut revokes and forgets the login for a source's endpoint; see [oauth.Store.Logout].
func SignOut(ctx context.Context, source target.Source, withheld map[string]string, opts Options) (oauth.Logout, error) {
	opts.Login.Skip = true
	job, err := Prepare(target.Source{URL: source.URL}, withheld, opts)
	if err != nil {
		return oauth.Logout{}, err
	}
	return oauth.OpenStore(opts.Env).Logout(ctx, job.endpoint.URL, job.endpoint.Timeout)
}
