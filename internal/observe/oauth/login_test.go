package oauth

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/passport/passport/internal/base/env"
)

func TestManyHoldersRefreshOnce(t *testing.T) {
	s := newScene(t)
	s.storeExpired()
	published := s.published()
	grants := make([]*StoredGrant, 8)
	for i := range grants {
		grants[i] = s.grant()
	}
	var running sync.WaitGroup
	for _, grant := range grants {
		running.Go(func() {
			token, err := grant.Token(t.Context(), published, "")
			stored, _ := s.store.Load(s.endpoint)
			if err != nil || token.Access != stored.Token.Access {
				t.Errorf("the token that is used is not the stored one: %v", err)
			}
		})
	}
	running.Wait()
	s.wantCount("refresh_token", 1)
	s.wantCount("replay", 0)
}

func TestARefreshTokenIsSentAgainOnlyIfItIsKnownToBeUnused(t *testing.T) {
	tests := []struct {
		fault, want string
		recovers    bool
	}{
		{fault: "token=lose", want: "has expired: its refresh got no answer"},
		{fault: "token=504", want: "has expired"},
		{fault: "token=503", want: "HTTP 503", recovers: true},
		{fault: "token=429", want: "HTTP 429", recovers: true},
		{fault: "token=307", want: "HTTP 307", recovers: true},
		{fault: "revoke", want: "invalid_grant; this signs in again: renew"},
	}
	for _, test := range tests {
		t.Run(test.fault, func(t *testing.T) {
			s := newScene(t)
			s.storeExpired()
			s.Set(test.fault)
			_, err := s.grant().Token(t.Context(), s.published(), "")
			wantError(t, err, test.want)
			s.wantCount("refresh_token", 1)
			s.wantCount("/elsewhere", 0)

			s.Set("token=")
			_, err = s.grant().Token(t.Context(), s.published(), "")
			if !test.recovers {
				wantError(t, err, "has expired")
				s.wantCount("refresh_token", 0)
			} else if err != nil {
				t.Error(err)
			}
			s.wantCount("replay", 0)
		})
	}
}

func TestALostReplyCostsNothingIfTheIssuerDoesNotRotate(t *testing.T) {
	s := newScene(t, "rotate=no")
	s.storeExpired()
	first, err := s.grant().Token(t.Context(), s.published(), "")
	if err != nil {
		t.Fatal(err)
	}
	s.Set("token=lose")
	_, err = s.grant().Token(t.Context(), s.published(), first.Access)
	wantError(t, err, "was not reached")
	s.Set("token=")
	if _, err := s.grant().Token(t.Context(), s.published(), first.Access); err != nil {
		t.Error(err)
	}
}

func TestAnIssuerThatCannotBeDialledSpendsNothing(t *testing.T) {
	s := newScene(t)
	s.storeExpired()
	login := s.grant().Login
	login.Issuer.AllowPrivate = false
	if err := s.store.Save(t.Context(), login); err != nil {
		t.Fatal(err)
	}
	_, err := s.grant().Token(t.Context(), s.published(), "")
	wantError(t, err, "only public HTTPS")
	if s.grant().Login.Spent {
		t.Error("the refresh token counts as spent")
	}
}

func TestALoginIsBoundToItsResourceAndIssuer(t *testing.T) {
	s := newScene(t)
	s.storeExpired()
	s.Count("issuer")
	origin := s.endpoint.Scheme + "://" + s.endpoint.Host
	for setting, want := range map[string]string{
		"issuers=https://other.example":     "names the issuer",
		"resource=https://bank.example/mcp": "another resource",
		"resource=" + origin:                "now calls itself",
	} {
		s.Set("issuers=", "resource=", setting)
		_, err := s.grant().Token(t.Context(), s.published(), "")
		wantError(t, err, want)
	}
	s.wantCount("issuer", 0)

	for _, other := range []string{origin, s.Endpoint + "/x", s.Endpoint + "?x=1", s.Endpoint + "/../mcp", s.Issuer + "/mcp"} {
		if login, err := s.store.Load(mustParse(t, other)); login != nil || err != nil {
			t.Errorf("%s has a login: %v", other, err)
		}
	}
	if endpointKey(mustParse(t, "https://Notes.Example:443/mcp/#a")) != "https://notes.example/mcp" {
		t.Error("two spellings of one URL have different logins")
	}
}

func TestOnlyItsOwnerCanReadALogin(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no such modes")
	}
	s := newScene(t)
	s.storeExpired()
	if _, err := s.grant().Token(t.Context(), s.published(), ""); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]os.FileMode{s.file(): 0o600, s.store.dir: 0o700, filepath.Join(s.store.dir, ".gitignore"): 0o600} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s does not have the mode %o: %v", name, want, err)
		}
	}
	if err := os.Chmod(s.file(), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := s.store.Load(s.endpoint)
	wantError(t, err, "others can read it")
}

func TestADamagedLoginIsReportedAndCanBeRemoved(t *testing.T) {
	s := newScene(t)
	s.storeExpired()
	data, err := os.ReadFile(s.file())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(s.file(), data[:len(data)-20], 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = s.store.Load(s.endpoint)
	wantError(t, err, "is damaged")
	result, err := s.Logout()
	wantError(t, err, "was not revoked")
	if !result.Forgotten {
		t.Error("it is not forgotten")
	}
}

func (s *scene) Logout() (Logout, error) { return s.store.Logout(s.t.Context(), s.endpoint, patience) }

func TestLogoutNeverClaimsARevocationThatDidNotHappen(t *testing.T) {
	for setting, want := range map[string]struct{ revoked, fails bool }{
		"rotate=yes":                {revoked: true},
		"lacks=revocation_endpoint": {},
		"token=400":                 {fails: true},
	} {
		s := newScene(t)
		if !want.fails {
			s.Set(setting)
		}
		s.storeExpired()
		s.Set(setting)
		result, err := s.Logout()
		_, statErr := os.Stat(s.file())
		if result != (Logout{Forgotten: true, Revoked: want.revoked}) || (err != nil) != want.fails || statErr == nil {
			t.Errorf("%s: %+v, %v", setting, result, err)
		}
	}
}

func TestTheStoreIsOutsideAnyRepositoryButAHomeFolder(t *testing.T) {
	home := t.TempDir()
	for _, dir := range []string{".git", "project/.git"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	variables := map[string]string{"HOME": home}
	if err := OpenStore(env.Of(variables)).Prepare(); err != nil {
		t.Error(err)
	}
	variables["XDG_STATE_HOME"] = filepath.Join(home, "project", "state")
	wantError(t, OpenStore(env.Of(variables)).Prepare(), "inside the repository")
	variables[DirVariable] = "logins"
	wantError(t, OpenStore(env.Of(variables)).Prepare(), "absolute path")
}
