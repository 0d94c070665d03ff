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
	Alerts     Alerts    `toml:"alerts"`
	// Policies are those that new snapshots are issued under.
	Policies reputation.Policies `toml:"policies"`
	// Selections are kept in step at each run.
	Selections []Selection `toml:"import"`
}

// Observe says how services are observed.
type Observe struct {
	UnchangedInterval string `toml:"unchanged_interval"`
	// AllowanceMiB is how much one service's changes may add to the log in 30 days.
	AllowanceMiB int `toml:"allowance_mib"`
	// Shards is how many jobs the workflow observes with, or 0 for one per hundred subjects.
	Shards int `toml:"shards"`
	// PackageShards is the same for packages, of which a job gets 25 by default.
	PackageShards int `toml:"package_shards"`
}

// defaultInterval is under a day, so that a daily run which starts early still leaves a receipt.
const defaultInterval = "20h"

const (
	defaultAllowanceMiB = 4
	maxAllowanceMiB     = 1 << 20
)

// Interval returns the least time between two receipts that say the same.
func (o Observe) Interval() time.Duration {
	interval, _ := time.ParseDuration(o.UnchangedInterval) // ReadConfig has checked that it parses.
	return interval
}

// plainURL leaves out all that is special to a shell or to a signed note's key
// name, since the issuer appears in both.
var plainURL = regexp.MustCompile(`^https?://[A-Za-z0-9._:\[\]-]+(/[A-Za-z0-9._~%/-]*)?$`)

// CleanURL checks a URL that is published, and trims its final slash.
func CleanURL(raw string) (string, error) {
	const longest = 500
	parsed, err := url.Parse(raw)
	if err != nil || parsed.Hostname() == "" || !plainURL.MatchString(raw) || len(raw) > longest {
		return "", errors.New("want an ASCII URL such as https://you.github.io/registry, with no user, query, fragment or space")
	}
	return strings.TrimRight(raw, "/"), nil
}

var configKeys = []string{
	"name", "issuer", "base_url",
	"anchor", "anchor.log", "anchor.url", "anchor.read_url", "anchor.timestamp_url",
	"observe", "observe.unchanged_interval", "observe.allowance_mib",
	"policies", "policies.reputation", "policies.network_value",
	"observe.shards", "observe.package_shards",
	"import", "import.url", "import.search", "import.limit", "import.allow_private",
	"repository",
	"alerts", "alerts.issues", "alerts.webhook", "alerts.allow_private",
	"generator", "generator.repository", "generator.revision", "generator.version",
}

// ReadConfig reads and checks content/registry.toml.
func ReadConfig(fsys fs.FS) (*Config, error) {
	config := &Config{
		Observe:  Observe{UnchangedInterval: defaultInterval, AllowanceMiB: defaultAllowanceMiB},
		Policies: reputation.Default,
	}
	if err := ReadTOML(fsys, ConfigFile, config, configKeys...); err != nil {
		return nil, err
	}
	if config.Anchor.URL == "" {
		_, err := fs.Lstat(fsys, SigningConfigFile)
		config.Anchor.FromSigningConfig = err == nil
	}
	if key, err := config.normalize(); err != nil {
		return nil, fieldError(ConfigFile, key, err)
	}
	return config, nil
}

// normalize trims the URLs and fills in the base URL. It returns the first faulty key and its fault.
func (c *Config) normalize() (key string, err error) {
	if strings.TrimSpace(c.Name) == "" {
		return "name", errors.New("give the registry a name")
	}
	c.Issuer, err = CleanURL(c.Issuer)
	if err != nil {
		return "issuer", err
	}
	c.BaseURL, err = CleanURL(cmp.Or(c.BaseURL, c.Issuer))
	if err != nil {
		return "base_url", err
	}
	if c.Observe.AllowanceMiB < 1 || c.Observe.AllowanceMiB > maxAllowanceMiB {
		return "observe.allowance_mib", fmt.Errorf("want a whole number from 1 to %d", maxAllowanceMiB)
	}
	if interval, err := time.ParseDuration(c.Observe.UnchangedInterval); err != nil || interval < 0 {
		return "observe.unchanged_interval", errors.New(`want hours, minutes or seconds, such as "20h"`)
	}
	if c.Repository != "" {
		if _, err := CleanURL(c.Repository); err != nil {
			return "repository", err
		}
	}
	if key, err := c.Generator.check(); err != nil {
		return "generator." + key, err
	}
	if c.Observe.Shards < 0 || c.Observe.Shards > MaxJobs {
		return "observe.shards", fmt.Errorf("want a number from 1 to %d, or 0 for one per hundred subjects", MaxJobs)
	}
	if c.Observe.PackageShards < 0 || c.Observe.PackageShards > MaxJobs {
		return "observe.package_shards", fmt.Errorf("want a number from 1 to %d, or 0 for one per 25 packages", MaxJobs)
	}
	if key, err := normalizeSelections(c.Selections); err != nil {
		return key, err
	}
	if key, err := c.Alerts.normalize(); err != nil {
		return "alerts." + key, err
	}
	if err := c.Policies.Check(); err != nil {
		return "policies", err
	}
	if key, err := c.Anchor.Check(); err != nil {
		return "anchor." + key, err
	}
	return "", nil
}

// CheckIssuer compares the configured issuer with the one that the log fixed.
func (c *Config) CheckIssuer(signed string) error {
	if c.Issuer != signed {
		return problem.Usagef("%s: issuer: the log was created for %s, and that cannot change", ConfigFile, signed).
			Hintf("put it back; to move the site, change base_url")
	}
	return nil
}

const configTemplate = `name = %s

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
# A service that has not changed is confirmed at most this often.
unchanged_interval = %q

[policies]
# How outcomes add up in new snapshots. An old one keeps the policies that it names.
reputation = %q
network_value = %q

[anchor]
# "rekor-v1", "rekor-v2" or "none". Entries in a log are permanent.
log = %s
`

// Encode returns the file that init writes.
func (c *Config) Encode() []byte {
	file := fmt.Appendf(nil, configTemplate,
		quote(c.Name), quote(c.Issuer), quote(c.BaseURL), quote(c.Repository),
		quote(c.Generator.Repository), quote(c.Generator.Revision), quote(c.Generator.Version),
		defaultInterval,
		reputation.Default.Reputation, reputation.Default.NetworkValue,
		quote(c.Anchor.Log))
	if c.Anchor.FromSigningConfig {
		file = fmt.Appendf(file, "# The addresses are in %s, which \"passport keys trust\" renews.\n", SigningConfigFile)
	}
	for _, address := range c.Anchor.addresses() {
		file = fmt.Appendf(file, "%s = %s\n", address.key, quote(address.url))
	}
	return file
}

var githubPages = regexp.MustCompile(`^https://(([A-Za-z0-9-]+)\.github\.io)(?:/([A-Za-z0-9._-]+))?$`)

// CloneURL returns where readers clone the registry from, or "" if that is not known.
func (c *Config) CloneURL() string {
	match := githubPages.FindStringSubmatch(c.Issuer)
	if c.Repository != "" || match == nil {
		return c.Repository
	}
	host := match[1]
	owner := match[2]
	project := match[3]
	// A site at the top of OWNER.github.io comes from the repository of that name.
	return "https://github.com/" + owner + "/" + cmp.Or(project, host)
}
