package oauth

import (
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/fakeauth"
)

func TestSignInPrefersTheClientsInOrder(t *testing.T) {
	const document = "https://me.example/client.json"
	desk := Client{ID: fakeauth.ClientID, Secret: fakeauth.ClientSecret}
	tests := []struct {
		name, setting, document, want string
		client                        Client
	}{
		{name: "registered", client: desk, document: document, want: fakeauth.ClientID},
		{name: "secret in the form", setting: "methods=client_secret_post", client: desk, want: fakeauth.ClientID},
		{name: "document", document: document, want: document},
		{name: "no documents", setting: "lacks=client_id_metadata_document_supported", document: document, want: "registered"},
		{name: "on the spot", want: "registered"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			login, err := newScene(t, test.setting).signIn(func(s *SignIn) {
				s.Client = test.client
				s.Settings.ClientMetadata = test.document
			})
			if err != nil {
				t.Fatal(err)
			}
			if login.Client.ID != test.want || !slices.Equal(login.Token.Scopes, []string{"read"}) || login.Token.Refresh == "" {
				t.Errorf("the client is %s, with the scopes %q", login.Client.ID, login.Token.Scopes)
			}
		})
	}
}

func TestSignInRefusesAMismatchBeforeAnyTokenIsAskedFor(t *testing.T) {
	tests := map[string]string{
		"resource=https://bank.example/mcp": "about another resource",
		"issuers=https://other.example":     "the server names the issuer",
		"name=https://other.example":        "is about another",
		"state=forged":                      `another "state"`,
		"state=none":                        `another "state"`,
		"iss=https://other.example":         `the "iss" "https://other.example"`,
		"iss=none":                          `without the "iss"`,
		"error=access_denied":               "did not sign you in: access_denied",
		"error=<b>Call_us</b>":              "no known reason",
		"page=file:///etc/hosts":            "no sign-in page",
		"page=http://login.example/":        "no sign-in page",
		"metadata=503":                      "could not be read",

		"lacks=code_challenge_methods_supported":                            "PKCE",
		"lacks=registration_endpoint":                                       "--client-metadata",
		"error=access_denied;iss=https://other.example":                     `the "iss"`,
		"iss=x;lacks=authorization_response_iss_parameter_supported":        `the "iss"`,
		"lacks=registration_endpoint client_id_metadata_document_supported": "only clients that it knows",
	}
	for settings, want := range tests {
		t.Run(settings, func(t *testing.T) {
			s := newScene(t, strings.Split(settings, ";")...)
			_, err := s.signIn(nil)
			wantError(t, err, want)
			s.wantCount("/token", 0)
		})
	}
}

func TestAnIssuerNeedNotSendAnIssThatItDoesNotPromise(t *testing.T) {
	if _, err := newScene(t, "iss=none", "lacks=authorization_response_iss_parameter_supported").signIn(nil); err != nil {
		t.Error(err)
	}
}

func TestSigningInAgainRepeatsTheSettingsOnlyAtTheSameIssuer(t *testing.T) {
	s := newScene(t)
	previous, err := s.signIn(func(signIn *SignIn) {
		signIn.Client = Client{ID: fakeauth.ClientID, Secret: fakeauth.ClientSecret}
		signIn.Settings = Settings{Scopes: []string{"write"}, RedirectURI: "http://localhost/back"}
	})
	if err != nil {
		t.Fatal(err)
	}
	again, err := s.signIn(func(signIn *SignIn) {
		signIn.Issuer = ""
		signIn.Previous = previous
	})
	if err != nil {
		t.Fatal(err)
	}
	if again.Client != previous.Client || again.Token.Scopes[0] != "write" || !strings.HasSuffix(s.visited.Get("redirect_uri"), "/back") {
		t.Errorf("it asked with %v", s.visited)
	}

	moved, err := newScene(t).signIn(func(signIn *SignIn) { signIn.Previous = previous })
	if err != nil || moved.Client.Secret != "" {
		t.Errorf("at another issuer the client is %s: %v", moved.Client.ID, err)
	}
}

func TestARedirectMustBeOnLoopback(t *testing.T) {
	for _, uri := range []string{"https://me.example/back", "http://me.example/back", "http://0.0.0.0:8976/", "app://back", "http://a@localhost/"} {
		if CheckRedirectURI(uri) == nil {
			t.Errorf("%s is accepted", uri)
		}
	}
}

func TestIssuerMetadataIsLookedForInOrder(t *testing.T) {
	var paths []string
	for _, u := range issuerMetadataURLs(mustParse(t, "https://login.example/a/b/")) {
		paths = append(paths, u.Path)
	}
	want := []string{"/.well-known/oauth-authorization-server/a/b", "/.well-known/openid-configuration/a/b", "/a/b/.well-known/openid-configuration"}
	if !slices.Equal(paths, want) {
		t.Errorf("the paths are %q", paths)
	}
	if !sameIssuer("https://a.example/", "https://a.example") || sameIssuer("https://a.example/t/", "https://a.example/t") {
		t.Error("only the slash of a bare origin may differ")
	}
}
