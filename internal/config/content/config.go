package content

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/reputation"
)

// Config is content/registry.toml.
type Config struct {
	Name    string `toml:"name"`
	Issuer  string `toml:"issuer"`
	BaseURL string `toml:"base_url"`
	// Repository is where readers clone the registry from.
	Repository string    `toml:"repository"`
	Generator  Generator `toml:"generator"`
	Anchor     Anchor    `toml:"anchor"`
	Observe    Observe   `toml:"observe"`
	// Policies are those that new snapshots are issued under.
	Policies reputation.Policies `toml:"policies"`
}

// Observe says how services are observed.
type Observe struct {
	UnchangedInterval string `toml:"unchanged_interval"`
	// Shards is how many jobs the workflow observes with, or 0 for one per hundred subjects.
	Shards int `toml:"shards"`
}

// defaultInterval is under a day, so that a daily run which starts early still leaves a receipt.
const defaultInterval = "20h"

// Interval returns the least time between two receipts that say the same.
func (o Observe) Interval() time.Duration {
	interval, _ := time.ParseDuration(o.UnchangedInterval) // ReadConfig has checked it
	return interval
}

// The values of [Anchor.Log].
const (
	NoLog   = "none"
	RekorV1 = "rekor-v1"
	RekorV2 = "rekor-v2"
)

// Anchor says where receipts are anchored.
type Anchor struct {
	Log string `toml:"log"`
	URL string `toml:"url"`
	// ReadURL is where Rekor v2 serves its checkpoint and tiles, if not at URL/api/v2.
	ReadURL      string `toml:"read_url"`
	TimestampURL string `toml:"timestamp_url"`
}

// Enabled reports whether there is a log to anchor in.
func (a Anchor) Enabled() bool { return a.Log != NoLog }

// Check returns the first faulty key and its fault.
func (a Anchor) Check() (key string, err error) {
	switch {
	case a.Log == NoLog:
		return "", nil
	case a.Log != RekorV1 && a.Log != RekorV2:
		return "log", fmt.Errorf("want %q, %q or %q", RekorV1, RekorV2, NoLog)
	case a.URL == "":
		return "url", errors.New("give the log's URL")
	case a.Log == RekorV2 && a.TimestampURL == "":
		return "timestamp_url", errors.New("give a timestamp authority's URL, because Rekor v2 signs no time")
	}
	for _, field := range [][2]string{{"url", a.URL}, {"read_url", a.ReadURL}, {"timestamp_url", a.TimestampURL}} {
		if _, err := CleanURL(field[1]); field[1] != "" && err != nil {
			return field[0], err
		}
	}
	return "", nil
}

// plainURL leaves out all that is special to a shell or to a signed note's key
// name, since the issuer appears in both.
var plainURL = regexp.MustCompile(`^https?://[A-Za-z0-9._:\[\]-]+(/[A-Za-z0-9._~%/-]*)?$`)

// CleanURL checks a URL that is published, and trims its final slash.
func CleanURL(raw string) (string, error) {
	if u, err := url.Parse(raw); err != nil || u.Hostname() == "" || !plainURL.MatchString(raw) || len(raw) > 500 {
		return "", errors.New("want an ASCII URL such as https://you.github.io/registry, with no user, query, fragment or space")
	}
	return strings.TrimRight(raw, "/"), nil
}

// ReadConfig reads and checks content/registry.toml.
func ReadConfig(fsys fs.FS) (*Config, error) {
	c := &Config{Observe: Observe{UnchangedInterval: defaultInterval}, Policies: reputation.Default}
	err := ReadTOML(fsys, ConfigFile, c, "name", "issuer", "base_url", "anchor", "anchor.log", "anchor.url", "anchor.read_url", "anchor.timestamp_url",
		"observe", "observe.unchanged_interval", "policies", "policies.reputation", "policies.network_value",
		"observe.shards", "repository", "generator", "generator.repository", "generator.revision", "generator.version")
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(c.Name) == "" {
		return nil, fieldError(ConfigFile, "name", errors.New("give the registry a name"))
	}
	if c.Issuer, err = CleanURL(c.Issuer); err != nil {
		return nil, fieldError(ConfigFile, "issuer", err)
	}
	if c.BaseURL, err = CleanURL(cmp.Or(c.BaseURL, c.Issuer)); err != nil {
		return nil, fieldError(ConfigFile, "base_url", err)
	}
	if interval, err := time.ParseDuration(c.Observe.UnchangedInterval); err != nil || interval < 0 {
		return nil, fieldError(ConfigFile, "observe.unchanged_interval", errors.New(`want hours, minutes or seconds, such as "20h"`))
	}
	if _, err := CleanURL(c.Repository); c.Repository != "" && err != nil {
		return nil, fieldError(ConfigFile, "repository", err)
	}
	if key, err := c.Generator.check(); err != nil {
		return nil, fieldError(ConfigFile, "generator."+key, err)
	}
	if c.Observe.Shards < 0 || c.Observe.Shards > MaxJobs {
		return nil, fieldError(ConfigFile, "observe.shards", fmt.Errorf("want a number from 1 to %d, or 0 for one per hundred subjects", MaxJobs))
	}
	if err := c.Policies.Check(); err != nil {
		return nil, fieldError(ConfigFile, "policies", err)
	}
	if key, err := c.Anchor.Check(); err != nil {
		return nil, fieldError(ConfigFile, "anchor."+key, err)
	}
	return c, nil
}

// CheckIssuer compares the configured issuer with the one that the log fixed.
func (c *Config) CheckIssuer(signed string) error {
	if c.Issuer != signed {
		return problem.Usagef("%s: issuer: the log was created for %s, and that cannot change", ConfigFile, signed).
			Hintf("put it back; to move the site, change base_url")
	}
	return nil
}

// Encode returns the file that init writes.
func (c *Config) Encode() []byte {
	out := fmt.Appendf(nil, `name = %s

# The issuer is in every receipt and names the log. It never changes.
issuer = %s

# Where the site is served. Change it when the site moves.
base_url = %s

# Where readers can clone this registry. A github.io issuer implies it.
repository = %s

[generator]
# The program that the workflows run: a git URL and a commit or tag in it, or "." for
# the source in this repository. They refuse it unless it has this version.
repository = %s
revision = %s
version = %s

[observe]
# A service that has not changed gets a receipt at most this often.
unchanged_interval = %q

[policies]
# How outcomes add up in new snapshots. An old one keeps the policies that it names.
reputation = %q
network_value = %q

[anchor]
# "rekor-v1", "rekor-v2" or "none". Entries in a log are permanent.
log = %s
`, quote(c.Name), quote(c.Issuer), quote(c.BaseURL), quote(c.Repository), quote(c.Generator.Repository), quote(c.Generator.Revision), quote(c.Generator.Version),
		defaultInterval, reputation.Default.Reputation, reputation.Default.NetworkValue, quote(c.Anchor.Log))
	for _, field := range [][2]string{{"url", c.Anchor.URL}, {"read_url", c.Anchor.ReadURL}, {"timestamp_url", c.Anchor.TimestampURL}} {
		if field[1] != "" {
			out = fmt.Appendf(out, "%s = %s\n", field[0], quote(field[1]))
		}
	}
	return out
}

// CloneURL returns where readers clone the registry from, or "" if that is not known.
func (c *Config) CloneURL() string {
	if m := githubPages.FindStringSubmatch(c.Issuer); m != nil && c.Repository == "" {
		return "https://github.com/" + m[2] + "/" + cmp.Or(m[3], m[1])
	}
	return c.Repository
}
