package mcpregistry

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/release"
)

const (
	maxURLLength   = 2000
	maxValueLength = 2000
	maxValues      = 100
)

var printableASCII = regexp.MustCompile(`^[!-~]+$`)

// remoteSource returns the source that observes a URL as a stranger, with no header. Its errors complete
// a sentence that begins "its remote".
func remoteSource(address string, isPublic bool) (target.Source, error) {
	if strings.ContainsAny(address, "{}") {
		return target.Source{}, errors.New("has a URL that each user must complete")
	}
	address, _, _ = strings.Cut(address, "#")
	u, err := safehttp.ParseURL(address)
	if err != nil || len(address) > maxURLLength || !printableASCII.MatchString(address) {
		return target.Source{}, fmt.Errorf("has no URL of up to %d ASCII characters", maxURLLength)
	}
	if !safehttp.LooksPublic(u) {
		return target.Source{}, errors.New("is not at a public HTTPS address")
	}

	// A publisher may have left a key in the query by mistake, and it is not ours to send.
	query := target.Source{URL: "https://example.com/?" + u.RawQuery}
	if u.User != nil || query.HasCredentials() {
		return target.Source{}, errors.New("has a URL that may hold a credential")
	}
	source := target.Source{URL: address, Type: "mcp"}
	if _, err := source.CheckPublic(); err != nil && !isPublic {
		return target.Source{}, errors.New("has a URL that is not plainly public, in a registry that may be private")
	}
	source.AllowLiteral = source.HasCredentials()
	return source, checkSource(source)
}

// publicIndexes has the registryBaseUrl that each channel may have.
var publicIndexes = map[Channel]*regexp.Regexp{
	NPM:  regexp.MustCompile(`^(https://registry\.npmjs\.org/?)?$`),
	PyPI: regexp.MustCompile(`^(https://pypi\.org(/simple)?/?)?$`),
}

// runtimeSetting matches the variables that are runtime arguments by another name, and our own.
var runtimeSetting = regexp.MustCompile(
	`^(?i:PATH|HOME|TMPDIR|NODE_(OPTIONS|PATH)|GLIBC_TUNABLES|GCONV_PATH|BASH_ENV|(PYTHON|LD_|DYLD_|NPM_CONFIG_|UV_|PIP_|PASSPORT_).*)$`)

// packageSource returns the source that follows all the releases of a package. Its errors complete a
// sentence that begins "its package".
func packageSource(channel Channel, p clientconfig.PublishedPackage) (target.Source, error) {
	// The package of the same name on the public index may be anyone's.
	if !publicIndexes[channel].MatchString(p.BaseURL) {
		return target.Source{}, errors.New("has a registryBaseUrl that is not the public index")
	}
	if p.Transport != "" && p.Transport != "stdio" {
		return target.Source{}, errors.New("does not speak over stdio")
	}
	name, err := release.New(release.Ecosystem(channel), p.Identifier, "")
	if err != nil {
		return target.Source{}, errors.New("has an identifier that is not the name of a package")
	}
	if len(p.Args) > maxValues || len(p.Env) > maxValues {
		return target.Source{}, fmt.Errorf("has more than %d arguments or variables", maxValues)
	}

	source := target.Source{Package: name.String(), Args: p.Args, Env: map[string]string{}}
	for variable, value := range p.Env {
		isName := variable != "" && target.CheckEnv(variable) == nil
		if isName && !runtimeSetting.MatchString(variable) {
			source.Env[variable] = value
		}
	}
	// The first pass is for what the user was to supply, and the second for what is not plainly public.
	source, _ = target.Withhold("", withPlaceholders(source))
	source = withPlaceholders(source)
	return source, checkSource(source)
}

// withPlaceholders leaves no ${ in a package's settings, so that nothing in them can name a variable.
func withPlaceholders(source target.Source) target.Source {
	replace := func(value string) string {
		value = reference.ReplaceAllString(value, target.Placeholder)
		if strings.Contains(value, "${") || len(value) > maxValueLength || text.Visible(value) != value {
			return target.Placeholder
		}
		return value
	}
	result := target.Source{Package: source.Package}
	for _, arg := range source.Args {
		result.Args = append(result.Args, replace(arg))
	}
	for name, value := range source.Env {
		if result.Env == nil {
			result.Env = map[string]string{}
		}
		result.Env[name] = replace(value)
	}
	return result
}

var reference = regexp.MustCompile(`\$\{[^{}]*\}`)

// checkSource applies the rules under which a run will read the source back.
func checkSource(source target.Source) error {
	if key, err := source.CheckPublic(); err != nil {
		return fmt.Errorf("has settings that cannot be stored as its %s", key)
	}
	return nil
}

// Address returns what two sources have in common if they reach the same server, or "" for a command.
func Address(source target.Source) string {
	if source.Package != "" {
		return source.PackageName().At("").String()
	}
	u, err := safehttp.ParseURL(source.URL)
	if err != nil {
		return ""
	}
	host := strings.ToLower(u.Host)
	if u.Scheme == "https" {
		host = strings.TrimSuffix(host, ":443")
	}
	return u.Scheme + "://" + strings.TrimSuffix(host, ".") + strings.TrimRight(u.EscapedPath(), "/") + "?" + u.RawQuery
}
