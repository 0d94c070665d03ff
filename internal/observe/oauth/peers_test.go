package oauth

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/dev/fixture/fakeauth"
	"github.com/passport/passport/internal/model/surface"
)

// patience is long enough for a busy machine. Only a test that fails waits so long.
const patience = time.Minute

// A scene is a server, its issuer, and a user's store.
type scene struct {
	*fakeauth.Peers
	t        *testing.T
	endpoint *url.URL
	store    *Store
	// visited is the query that the browser was last sent off with.
	visited url.Values
}

func newScene(t *testing.T, settings ...string) *scene {
	peers := fakeauth.Start()
	t.Cleanup(peers.Close)
	peers.Set(settings...)
	return &scene{
		Peers:    peers,
		t:        t,
		endpoint: mustParse(t, peers.Endpoint),
		store:    OpenStore(env.Of(map[string]string{"HOME": t.TempDir()})),
	}
}

func mustParse(t *testing.T, address string) *url.URL {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func (s *scene) published() *surface.Authorization {
	network := Network{Named: s.endpoint, AllowPrivate: true, Timeout: patience}
	return Lookup{Network: network, Challenge: `Bearer scope="read"`}.Published(s.t.Context())
}

// signIn signs in as a person would, with some of the usual choices changed.
func (s *scene) signIn(change func(*SignIn)) (*Login, error) {
	visits := make(chan error, 1)
	visited := false
	signIn := SignIn{Endpoint: s.endpoint, Issuer: s.Issuer, AllowPrivate: true, Wait: patience, Timeout: patience}
	signIn.Visit = func(_ string, _ []string, address string) {
		visited = true
		s.visited = mustParse(s.t, address).Query()
		go func() { visits <- fakeauth.Visit(address) }()
	}
	if change != nil {
		change(&signIn)
	}
	login, err := signIn.Run(s.t.Context(), s.published())
	if visited {
		if err := <-visits; err != nil {
			s.t.Errorf("the browser: %v", err)
		}
	}
	return login, err
}

// storeExpired stores a login whose access token has expired.
func (s *scene) storeExpired() {
	s.t.Helper()
	login, err := s.signIn(nil)
	if err != nil {
		s.t.Fatal(err)
	}
	login.Token.Expiry = time.Now().Add(-time.Hour)
	if err := s.store.Save(s.t.Context(), login); err != nil {
		s.t.Fatal(err)
	}
}

// grant reads the stored login, as a new process would.
func (s *scene) grant() *StoredGrant {
	s.t.Helper()
	login, err := s.store.Load(s.endpoint)
	if err != nil || login == nil {
		s.t.Fatalf("the stored login is %v, %v", login, err)
	}
	return &StoredGrant{Store: s.store, Endpoint: s.endpoint, Login: login, Command: []string{"renew"}, Timeout: patience}
}

func (s *scene) file() string {
	return filepath.Join(s.store.dir, fileName(endpointKey(s.endpoint), ".json"))
}

func (s *scene) wantCount(event string, want int) {
	s.t.Helper()
	if got := s.Count(event); got != want {
		s.t.Errorf("%s happened %d times, want %d", event, got, want)
	}
}

// wantError also wants the error to repeat no secret.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", want)
	}
	said := err.Error() + "; " + problem.HintOf(err)
	if !strings.Contains(said, want) || strings.Contains(said, fakeauth.TokenPrefix) || strings.Contains(said, fakeauth.ClientSecret) {
		t.Errorf("the error is %q, want %q and no secret", said, want)
	}
}
