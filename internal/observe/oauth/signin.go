package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/surface"
)

// Settings are the choices that a person may make about a sign-in.
type Settings struct {
	// Scopes are asked for. Without any, those that the server asks for are.
	Scopes []string `json:"scopes,omitempty"`
	// RedirectURI is on loopback. Without one, the system chooses a port.
	RedirectURI string `json:"redirect_uri,omitempty"`
	// ClientMetadata is the URL of a client ID metadata document.
	ClientMetadata string `json:"client_metadata,omitempty"`
	// Registered is set if the login's client was registered beforehand.
	Registered bool `json:"registered,omitzero"`
}

// A SignIn takes a person through the authorization code grant, with PKCE.
type SignIn struct {
	Endpoint *url.URL
	// Issuer is the one that the user named, or "". PreferredIssuer only chooses among the server's.
	Issuer          string
	PreferredIssuer string
	// AllowPrivate admits the origins of Endpoint and Issuer.
	AllowPrivate bool
	// Client is one that was registered beforehand, if it has an id.
	Client   Client
	Settings Settings
	// UsesVariables is set if a config filled in the client's id or the redirect from the environment. Both
	// are sent to the issuer, so they are treated as a secret is.
	UsesVariables bool
	// Previous is the endpoint's stored login, or nil. It gives what is not given here, as long as the
	// issuer is the same.
	Previous *Login

	// Visit is given the address for the person's browser. Wait bounds the time until they are back.
	Visit   func(issuer string, scopes []string, address string)
	Wait    time.Duration
	Timeout time.Duration // of one request
}

// Run signs in to an endpoint that publishes this. It stores nothing.
func (s SignIn) Run(ctx context.Context, published *surface.Authorization) (*Login, error) {
	resource, err := resourceOf(published, s.Endpoint)
	if err != nil {
		return nil, err
	}
	name := s.chooseIssuer(published)
	if err := CheckIssuer(published, name); err != nil {
		return nil, err
	}
	isConfidential := s.Client.Secret != "" || s.Client.Key != "" || s.UsesVariables
	if isConfidential && s.Issuer == "" && !s.isAsBefore(name) {
		return nil, problem.Usagef("a client's credential, or the value of a variable, goes only to an issuer that you name").
			Hintf("if it is for the server's issuer, add %s", text.ShellWords("--auth-issuer", name))
	}
	allowPrivate := s.admits(name)
	if s.Previous != nil && sameIssuer(s.Previous.Issuer.URL, name) {
		s.repeatPrevious()
		allowPrivate = allowPrivate || s.Previous.Issuer.AllowPrivate
	}

	issuer, metadata, err := discoverIssuer(ctx, name, allowPrivate, s.Timeout)
	if err != nil {
		return nil, err
	}
	if err := checkForBrowser(issuer, metadata); err != nil {
		return nil, err
	}
	s.Settings.Registered = s.Client.ID != ""
	login := &Login{Version: loginVersion, Endpoint: endpointKey(s.Endpoint), Resource: resource, Issuer: issuer, Settings: s.Settings}
	return login, s.authorize(ctx, login, metadata, s.scopes(published, metadata))
}

func (s SignIn) chooseIssuer(published *surface.Authorization) string {
	if s.Issuer != "" {
		return s.Issuer
	}
	preferences := []string{s.PreferredIssuer}
	if s.Previous != nil {
		preferences = append(preferences, s.Previous.Issuer.URL)
	}
	for _, preferred := range preferences {
		if preferred != "" && CheckIssuer(published, preferred) == nil {
			return preferred
		}
	}
	if len(published.Issuers) > 0 {
		return published.Issuers[0]
	}
	// Under revision 2025-03-26 a server has no such metadata, and its origin is its issuer.
	return onOrigin(s.Endpoint, "").String()
}

// isAsBefore reports whether the issuer would be sent only what the last sign-in sent it.
func (s SignIn) isAsBefore(issuer string) bool {
	if s.Previous == nil || !sameIssuer(s.Previous.Issuer.URL, issuer) {
		return false
	}
	return s.Client == s.Previous.Client && s.Settings.RedirectURI == s.Previous.Settings.RedirectURI
}

// admits reports whether the user has let an issuer be at a private address. A server cannot do that.
func (s SignIn) admits(issuer string) bool {
	u, err := safehttp.ParseURL(issuer)
	return err == nil && s.AllowPrivate && (s.Issuer != "" || safehttp.SameOrigin(u, s.Endpoint))
}

// repeatPrevious lets the bare command renew a login. A client that was registered on the spot is not
// used again, since it was registered for another port.
func (s *SignIn) repeatPrevious() {
	previous := s.Previous.Settings
	hasCredential := s.Client.Secret != "" || s.Client.Key != ""
	choosesNoClient := s.Client.ID == "" && s.Settings.ClientMetadata == ""
	if previous.Registered && (choosesNoClient || s.Client.ID == s.Previous.Client.ID && !hasCredential) {
		s.Client = s.Previous.Client
	}
	if len(s.Settings.Scopes) == 0 {
		s.Settings.Scopes = previous.Scopes
	}
	s.Settings.RedirectURI = cmp.Or(s.Settings.RedirectURI, previous.RedirectURI)
	s.Settings.ClientMetadata = cmp.Or(s.Settings.ClientMetadata, previous.ClientMetadata)
}

// checkForBrowser refuses an issuer that a person must not be sent to.
func checkForBrowser(issuer Issuer, metadata *oauthex.AuthServerMeta) error {
	if !slices.Contains(metadata.CodeChallengeMethodsSupported, "S256") {
		return problem.Unknownf("the issuer %s does not offer PKCE with S256, which MCP requires", text.Quote(issuer.URL))
	}
	// The address is handed to the system, which would open a file or a program as readily as a page.
	page, err := safehttp.ParseURL(metadata.AuthorizationEndpoint)
	isAdmitted := err == nil && issuer.AllowPrivate && safehttp.SameOrigin(page, issuer.network(0).Named)
	if err != nil || !safehttp.LooksPublic(page) && !isAdmitted {
		return problem.Unknownf("the issuer %s has no sign-in page at a public HTTPS address", text.Quote(issuer.URL))
	}
	return nil
}

func (s SignIn) scopes(published *surface.Authorization, metadata *oauthex.AuthServerMeta) []string {
	scopes := s.Settings.Scopes
	if len(scopes) == 0 {
		scopes = published.AskedScopes()
	}
	if slices.Contains(metadata.ScopesSupported, offlineAccess) {
		scopes = slices.Concat(scopes, []string{offlineAccess})
	}
	return splitScopes(scopes...)
}

// authorize gives a login its client and its token.
func (s SignIn) authorize(ctx context.Context, login *Login, metadata *oauthex.AuthServerMeta, scopes []string) error {
	back, err := listen(s.Settings.RedirectURI)
	if err != nil {
		return err
	}
	defer back.close()
	login.Client, err = s.identify(ctx, login.Issuer, metadata, back.uri)
	if err != nil {
		return err
	}

	state := rand.Text()
	verifier := oauth2.GenerateVerifier()
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", login.Resource)}
	if slices.Contains(scopes, offlineAccess) {
		// Without this, an OpenID provider ignores that scope (OpenID Connect Core, section 11).
		options = append(options, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	request := oauth2.Config{
		ClientID:    login.Client.ID,
		Endpoint:    oauth2.Endpoint{AuthURL: strings.TrimSpace(metadata.AuthorizationEndpoint)},
		RedirectURL: back.uri,
		Scopes:      scopes,
	}
	s.Visit(login.Issuer.URL, scopes, request.AuthCodeURL(state, options...))

	expected := expectedResponse{state: state, issuer: login.Issuer.URL, namesIssuer: metadata.AuthorizationResponseIssParameterSupported}
	code, err := back.await(ctx, expected, s.Wait)
	if err != nil {
		return err
	}
	form := url.Values{
		"grant_type":    {"authorization_code"},
		"code":          {code},
		"code_verifier": {verifier},
		"redirect_uri":  {back.uri},
		"resource":      {login.Resource},
	}
	login.Token, err = login.Issuer.requestToken(ctx, login.Client, form, scopes, s.Timeout)
	return err
}

// identify returns the client to sign in as, in the order of preference that MCP's specification gives.
func (s SignIn) identify(ctx context.Context, issuer Issuer, metadata *oauthex.AuthServerMeta, redirectURI string) (Client, error) {
	const hint = "register a client with the issuer, and give its --client-id and --redirect-uri"
	switch {
	case s.Client.ID != "":
		return s.Client, nil
	case s.Settings.ClientMetadata != "" && metadata.ClientIDMetadataDocumentSupported:
		return Client{ID: s.Settings.ClientMetadata}, nil
	case metadata.RegistrationEndpoint == "" && metadata.ClientIDMetadataDocumentSupported:
		return Client{}, problem.Usagef("the issuer %s registers no client on the spot", text.Quote(issuer.URL)).
			Hintf("give the URL of a client ID metadata document with --client-metadata; or " + hint)
	case metadata.RegistrationEndpoint == "":
		return Client{}, problem.Usagef("the issuer %s takes only clients that it knows", text.Quote(issuer.URL)).Hintf(hint)
	}

	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	registered, err := oauthex.RegisterClient(ctx, metadata.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
		ClientName:              "passport",
		ApplicationType:         "native",
		RedirectURIs:            []string{redirectURI},
		GrantTypes:              []string{"authorization_code", "refresh_token"},
		ResponseTypes:           []string{"code"},
		TokenEndpointAuthMethod: "none",
	}, issuer.network(s.Timeout).policy().SingleUse())
	if _, ok := errors.AsType[*url.Error](err); ok {
		return Client{}, issuer.unreachable(safehttp.Redact(err))
	}
	if err != nil {
		// The SDK's error repeats the reply, which may hold a secret.
		return Client{}, problem.Unknownf("the issuer %s did not register a client", text.Quote(issuer.URL)).Hintf(hint)
	}
	client := Client{ID: registered.ClientID, Secret: registered.ClientSecret, AuthMethod: registered.TokenEndpointAuthMethod}
	if client.AuthMethod == "none" {
		client.Secret = ""
	}
	return client, nil
}
