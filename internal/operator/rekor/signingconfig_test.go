package rekor_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/fixture/fakelog"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/operator/setup"
	"github.com/passport/passport/internal/operator/workspace"
)

// service returns an entry of a signing config, which is valid from the start of one year to that of another.
func service(url string, version, from, until int) string {
	const format = `{"url":%q,"majorApiVersion":%d,"validFor":{"start":"%d-01-01T00:00:00Z","end":"%d-01-01T00:00:00Z"},"operator":"test"}`
	return fmt.Sprintf(format, url, version, from, until)
}

func signingConfig(authority string, logs ...string) []byte {
	const format = `{"mediaType":"application/vnd.dev.sigstore.signingconfig.v0.2+json","rekorTlogUrls":[%s],"tsaUrls":[%s]}`
	return fmt.Appendf(nil, format, strings.Join(logs, ","), authority)
}

func TestAddressesFollowTheTime(t *testing.T) {
	config := signingConfig(service("https://time.example", 1, 2020, 2032),
		service("https://v1.example", 1, 2020, 2030),
		service("https://first.example", 2, 2020, 2040),
		service("https://second.example", 2, 2029, 2040),
		service("file:///log", 1, 2035, 2040),
	)
	for _, c := range []struct {
		log  string
		year int
		want string
	}{
		{content.RekorV1, 2028, "https://v1.example https://time.example"},
		{content.RekorV2, 2028, "https://first.example https://time.example"},
		{content.RekorV2, 2029, "https://second.example https://time.example"},
		{content.RekorV1, 2031, "no rekor-v1 log that is in service"},
		{content.RekorV2, 2033, "no usable anchor.timestamp_url"},
		{content.RekorV1, 2036, "no usable anchor.url"},
	} {
		now := time.Date(c.year, time.June, 1, 0, 0, 0, 0, time.UTC)
		got, err := rekor.SelectAddresses(config, content.Anchor{Log: c.log, FromSigningConfig: true}, now)
		if !strings.Contains(fmt.Sprintln(got.URL, got.TimestampURL, err), c.want) {
			t.Errorf("%s in %d: got %+v, %v", c.log, c.year, got, err)
		}
	}
}

// mirrorOf serves the trusted root of a log, and a signing config that has its address.
func mirrorOf(t *testing.T, log *fakelog.Log, version int) keys.TrustSource {
	config := signingConfig(service(log.Config().TimestampURL, 1, 2020, 2999), service(log.URL, version, 2020, 2999))
	files := repositoryOf(t, time.Now().Add(time.Hour), map[string][]byte{
		"trusted_root.json":        log.Root,
		"signing_config.v0.2.json": config,
	})
	mirror := httptest.NewServer(http.FileServerFS(files))
	t.Cleanup(mirror.Close)
	return keys.TrustSource{TUF: rekor.TUF{Mirror: mirror.URL, Root: files["1.root.json"].Data}}
}

func TestANewRegistryTakesItsAddressesFromTheSigningConfig(t *testing.T) {
	log := fakelog.Start()
	defer log.Close()
	for _, version := range []int{2, 1} {
		r := &testreg.Registry{T: t, Dir: t.TempDir(), KeyFile: filepath.Join(t.TempDir(), "key")}
		choices := setup.Options{URL: testreg.Issuer, Anchor: rekor.Public, Trust: mirrorOf(t, log, version)}
		opts := workspace.Options{Env: os.LookupEnv, Now: time.Now, KeyFile: r.KeyFile, Notef: t.Logf, Warnf: t.Logf}
		created, err := setup.Init(t.Context(), r.Dir, choices, opts)
		r.Check(err)

		// Init contacts no log. Nothing is published unless the stand-in's is the only address there is.
		settings := string(r.Read(content.ConfigFile))
		if created.AnchorURL != log.URL || created.AnchorLog != fmt.Sprint("rekor-v", version) || strings.Contains(settings, "sigstore.dev") {
			t.Fatalf("got %+v, with\n%s", created, settings)
		}
		if version == 1 {
			r.Publish()
			anchor := r.Ledger().Latest().Anchor
			if anchor == nil || anchor.Facts.TimestampedAt == nil {
				t.Errorf("got the anchor %+v", anchor)
			}
		}
	}
}

// Release 0.1.0 wrote the addresses into the settings.
func TestAddressesInTheSettingsComeFirst(t *testing.T) {
	r := testreg.New(t, true)
	other := fakelog.Start()
	defer other.Close()
	r.Write(content.SigningConfigFile, signingConfig("", service(other.URL, 1, 2020, 2999)))
	r.Publish()

	r.Do(func(open *workspace.Workspace) (any, error) {
		return keys.PinTrust(t.Context(), open, mirrorOf(t, r.Log, 1))
	})
	r.Edit(content.ConfigFile, "\nurl = ", "\n# ")
	r.Edit(content.ConfigFile, "\ntimestamp_url = ", "\n# ")
	r.Observe("notes", 1)
	r.Publish()
	if len(r.Log.Entries()) != 2 || len(other.Entries()) != 0 {
		t.Errorf("the logs have %d and %d entries", len(r.Log.Entries()), len(other.Entries()))
	}
}
