package main

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/gate"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/oauth"
)

// logoutFlags are those that login and logout share.
type logoutFlags struct {
	configs []string
	timeout time.Duration
}

func (f *logoutFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.configs, "config", nil, "a client's config `file` to find the server in, in place of the project's")
	timeoutFlag(cmd, &f.timeout)
}

type loginFlags struct {
	logoutFlags
	client       target.OAuth
	settings     oauth.Settings
	allowPrivate bool
	noBrowser    bool
	wait         time.Duration
}

func (a *app) loginCommand() *cobra.Command {
	var f loginFlags
	cmd := &cobra.Command{
		Use:   "login (URL | NAME)",
		Short: "Sign in to an MCP server through your browser",
		Long: `Login signs in to an MCP endpoint with OAuth, and keeps the tokens in a file that
only you can read. From then on inspect, diff, lock and check use them for that
URL, and so does run for a subject that has publish_authenticated.

A NAME is a server of the project's configs, whose OAuth settings are used. The
client is the one of --client-id, or the document of --client-metadata, or else
is registered on the spot. Signing in again repeats the settings of the last time.`,
		Example: `  passport login https://notes.example/mcp
  passport login notes --scope notes:read
  passport login https://notes.example/mcp --client-id desk --redirect-uri http://127.0.0.1:8976/callback`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.login(cmd.Context(), args[0], &f) },
	}
	clientFlags(cmd, &f.client)
	flags := cmd.Flags()
	flags.StringVar(&f.settings.ClientMetadata, "client-metadata", "", "the `URL` of a client ID metadata document, for an issuer that takes one")
	flags.StringVar(&f.settings.RedirectURI, "redirect-uri", "", "the loopback `URL` that the browser comes back to (default: any free port)")
	flags.BoolVar(&f.noBrowser, "no-browser", false, "only print the address to sign in at")
	flags.DurationVar(&f.wait, "wait", 5*time.Minute, "how long to wait for the browser to come back")
	allowPrivateFlag(cmd, &f.allowPrivate)
	f.register(cmd)
	return cmd
}

func (a *app) login(ctx context.Context, address string, f *loginFlags) error {
	if err := f.check(); err != nil {
		return err
	}
	server, err := a.findServer(address, f.configs)
	if err != nil {
		return err
	}
	for _, note := range server.Notes {
		warnf("%s: %s", report.Plain(server.Name), note)
	}
	signIn, err := a.signInOf(server, f)
	if err != nil {
		return err
	}

	// Only the address is taken from a config. A sign-in needs none of its headers or other credentials.
	source := target.Source{URL: server.Source.URL, AllowPrivate: f.allowPrivate}
	login, err := observe.SignIn(ctx, source, server.Withheld, signIn, a.observeOptions(f.timeout))
	if err != nil {
		return err
	}
	result := map[string]any{
		"url":         source.PublicURL(),
		"issuer":      login.Issuer.URL,
		"scopes":      login.Token.Scopes,
		"refreshable": login.Token.Refresh != "",
	}
	return a.result(result, func() {
		sayf("Signed in to %s", report.Plain(source.PublicURL()))
		sayf("Scopes granted: %s", report.Plain(cmp.Or(strings.Join(login.Token.Scopes, " "), "none")))
		if login.Token.Refresh == "" {
			sayf("The issuer gave no refresh token, so the login lasts only as long as its first token.")
		}
	})
}

func (f *loginFlags) check() error {
	if key, err := f.client.CheckGiven(); err != nil {
		return problem.Usagef("%s: %w", key, err)
	}
	if f.wait <= 0 {
		return problem.Usagef("--wait: want a time such as 5m")
	}
	if f.settings.ClientMetadata == "" {
		return nil
	}
	document, err := safehttp.ParseURL(f.settings.ClientMetadata)
	if err != nil || document.Scheme != "https" || len(document.Path) < 2 || document.User != nil || document.Fragment != "" {
		return problem.Usagef("--client-metadata: want a URL that begins with https:// and has a path")
	}
	return nil
}

// signInOf joins the flags with the settings of a server's config. The flags win.
func (a *app) signInOf(server *clientconfig.Server, f *loginFlags) (oauth.SignIn, error) {
	configured := server.Login
	signIn := oauth.SignIn{
		Issuer:          f.client.AuthIssuer,
		PreferredIssuer: configured.Issuer,
		Settings:        f.settings,
		Wait:            f.wait,
		Visit:           func(issuer string, scopes []string, address string) { a.visit(issuer, scopes, address, f.noBrowser) },
	}
	signIn.Settings.Scopes = f.client.Scopes
	if len(f.client.Scopes) == 0 {
		signIn.Settings.Scopes = configured.Scopes
	}
	signIn.UsesVariables = f.settings.RedirectURI == "" && strings.Contains(configured.RedirectURI, "${")
	var err error
	signIn.Settings.RedirectURI, err = target.Fill(cmp.Or(f.settings.RedirectURI, configured.RedirectURI), a.env, server.Withheld)
	if err != nil {
		return signIn, err
	}
	if f.client.ClientID != "" || f.settings.ClientMetadata != "" {
		signIn.Client, err = a.typedClient(f.client)
		return signIn, err
	}

	// A variable that is bound to an issuer goes to no other, even one that is typed.
	for _, variable := range (&target.Source{URL: configured.ClientSecret}).Variables() {
		if err := oauth.CheckBoundIssuer(a.env, variable, f.client.AuthIssuer); err != nil && f.client.AuthIssuer != "" {
			return signIn, err
		}
	}
	signIn.UsesVariables = signIn.UsesVariables || strings.Contains(configured.ClientID, "${")
	signIn.Client.ID, err = target.Fill(configured.ClientID, a.env, server.Withheld)
	if err != nil {
		return signIn, err
	}
	signIn.Client.Secret, err = target.Fill(configured.ClientSecret, a.env, server.Withheld)
	return signIn, err
}

func (a *app) typedClient(typed target.OAuth) (oauth.Client, error) {
	if err := checkClientNames(a.env, typed); err != nil {
		return oauth.Client{}, err
	}
	source := target.Source{OAuth: typed}
	resolved, err := source.Resolve(a.env, nil)
	if err != nil {
		return oauth.Client{}, err
	}
	if typed.CredentialEnv() != "" && typed.AuthIssuer != "" {
		if err := oauth.CheckBoundIssuer(a.env, source.CredentialEnv(), source.AuthIssuer); err != nil {
			return oauth.Client{}, err
		}
	}
	return observe.ClientOf(resolved)
}

// visit always prints the address, since nothing tells whether a browser that started has shown it.
func (a *app) visit(issuer string, scopes []string, address string, noBrowser bool) {
	notef("Signing in at %s, for the scopes: %s", report.Plain(issuer), report.Plain(cmp.Or(strings.Join(scopes, " "), "none")))
	if !noBrowser && oauth.OpenBrowser(a.env, address) {
		notef("If no browser opens, open this address:")
	} else {
		notef("Open this address in a browser on this machine:")
	}
	notef("%s", text.Visible(address))
}

// findServer returns the project's server that has a name or a URL. A URL need not be the project's.
func (a *app) findServer(address string, configs []string) (*clientconfig.Server, error) {
	typed := target.Source{URL: address}
	_, notURL := typed.Check()

	var server *clientconfig.Server
	lockfile, err := gate.Read(gate.LockfileName, true)
	if err == nil {
		server, err = lockfile.Server(address, configs, a.env)
	}
	switch {
	case err != nil && (notURL != nil || len(configs) > 0):
		return nil, err
	case err != nil:
		warnf("the project's OAuth settings are not used: %s", report.Plain(err.Error()))
	case server == nil && notURL != nil:
		return nil, problem.Usagef("want a URL that begins with https://, or the name of a server in the project's configs")
	}
	if server == nil {
		return &clientconfig.Server{Source: typed}, nil
	}
	if server.Skipped != "" || server.Source.URL == "" {
		return nil, problem.Usagef("%s: %s", text.Quote(server.Name), cmp.Or(server.Skipped, "it is disabled, or has no URL to sign in to"))
	}
	return server, nil
}

func (a *app) logoutCommand() *cobra.Command {
	var f logoutFlags
	cmd := &cobra.Command{
		Use:   "logout (URL | NAME)",
		Short: "Revoke and forget the login for an MCP server",
		Long: `Logout asks the issuer to revoke a login, and removes it from this machine. If the
issuer cannot be reached, the login is still removed, and the command exits 3.`,
		Example: "  passport logout https://notes.example/mcp",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.logout(cmd.Context(), args[0], &f) },
	}
	f.register(cmd)
	return cmd
}

func (a *app) logout(ctx context.Context, address string, f *logoutFlags) error {
	server, err := a.findServer(address, f.configs)
	if err != nil {
		return err
	}
	result, err := observe.SignOut(ctx, server.Source, server.Withheld, a.observeOptions(f.timeout))
	if err != nil {
		return err
	}
	return a.result(result, func() {
		switch {
		case result.Revoked:
			sayf("The login is revoked and forgotten.")
		case result.Forgotten:
			sayf("The login is forgotten. Its issuer offers no way to revoke it, so do that in your account there.")
		default:
			sayf("There is no login for %s", report.Plain(server.Source.PublicURL()))
		}
	})
}
