package target

import (
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
)

// This file is the list of what is plainly public. A value that fits none of its forms is
// withheld, so a secret of a form that nobody foresaw is withheld too.

const version = `v?[0-9]{1,4}(\.[0-9]{1,4}){1,3}(-?(a|b|rc|alpha|beta|dev|next|canary)[.]?[0-9]{0,4})?`

var (
	onOff     = regexp.MustCompile(`^(?i:true|false|yes|no|on|off|none|auto|0|1)$`)
	transport = regexp.MustCompile(`^(?i:stdio|sse|https?|streamable[-_]?http)$`)
	// number has up to five digits and any zeros, which leaves out account numbers and most PINs.
	number = regexp.MustCompile(`^(-?[0-9]{1,5}0{0,6}(?i:ms|[smhd%]|[kmg]i?b?)?|` + version + `|[0-9]{4}-[0-9]{2}-[0-9]{2})$`)
	port   = regexp.MustCompile(`^([0-9]{1,4}|[1-5][0-9]{4}|6[0-5][0-9]{3})$`)
	// portMapping is a container's, as in 127.0.0.1:8080:80/tcp.
	portMapping = regexp.MustCompile(`^([0-9]{1,3}(\.[0-9]{1,3}){3}:)?([0-9]{1,5})?:[0-9]{1,5}(/tcp|/udp)?$`)
	locale      = regexp.MustCompile(`^[a-z]{2}[-_][A-Z]{2}(\.UTF-8)?$`)
	timeZone    = regexp.MustCompile(`^(Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific)(/[A-Z][A-Za-z_-]{2,20}){1,2}$`)
	screenSize  = regexp.MustCompile(`^[0-9]{3,4}x[0-9]{3,4}$`)
	platform    = regexp.MustCompile(`^(linux|windows|darwin)/(amd64|arm64|arm|386)(/v[0-9])?$`)

	script   = regexp.MustCompile(`\.(py|[cm]?[jt]s|sh|ps1|rb|php|go|jar|dll|exe|csproj|wasm)$`)
	dataFile = regexp.MustCompile(`\.(jsonc?|ya?ml|toml|ini|conf|cfg|env|xml|txt|md|csv|db|sqlite3?|` +
		`duckdb|sock|log|pem|crt|html?|git|whl|tgz|gz|zip)$`)
	// systemPath matches the absolute paths that say nothing of one machine.
	systemPath = regexp.MustCompile(`^/((usr|bin|dev|var/run|app|workspace)/.*|[a-z]*/?)$`)
	homePath   = regexp.MustCompile(`(?i)(^|/)(home|users)/[^/]`)
	drive      = regexp.MustCompile(`^[A-Za-z]:/`)

	// packageSpec has a name, any extras, and any version, tag or digest.
	packageSpec = regexp.MustCompile(`^(?:(?:npm|jsr|github):)?` +
		`(@?[\w./-]+(?::[0-9]{1,5}/[\w./-]+)?)` + // The name, after any registry and its port.
		`(?:\[([a-z0-9,_-]+)\])?` + // Python's extras.
		`(?:(?:[@:#]|[=~<>]=)[~^]?([\w.-]+))?` + // The version or tag.
		`(?:@sha256:[0-9a-f]{64})?$`)
	// evidentPackage needs no runner before it: it has a scope, a registry or a dotted version.
	evidentPackage = regexp.MustCompile(`^@[a-z0-9-]+/|^[a-z0-9.-]+\.(io|com|dev|org)/|^[a-z0-9._/-]+(@|==|:)(latest|` + version + `)$`)
	commit         = regexp.MustCompile(`^([0-9a-f]{7,12}|[0-9a-f]{40})$`)
)

// isPublic reports whether a value is plainly public wherever no credential is expected.
func isPublic(value string) bool {
	return all(strings.Split(value, ","), func(item string) bool {
		if name, setting, ok := strings.Cut(item, "="); ok && isOrdinary(name) && !namesCredential(name) && setting != "" {
			item = setting
		}
		return isScalar(item) || isPath(item) || isMount(item) || isAddress(item) || evidentPackage.MatchString(item) && isPackage(item)
	})
}

func isScalar(value string) bool {
	if value == "" || value == "*" || value == "-" || isOrdinary(value) {
		return true
	}
	forms := []*regexp.Regexp{number, locale, timeZone, screenSize, platform}
	return slices.ContainsFunc(forms, func(form *regexp.Regexp) bool { return form.MatchString(value) })
}

// isNoCredential reports whether a value is public even under the name of a credential.
func isNoCredential(value string) bool {
	return value == "" || onOff.MatchString(value) || isFile(value) && isPath(value)
}

func isFile(path string) bool { return script.MatchString(path) || dataFile.MatchString(path) }

func withSlashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }

func isAbsolute(path string) bool { return strings.HasPrefix(path, "/") || drive.MatchString(path) }

// isPath takes a relative path, or one that every machine has.
func isPath(value string) bool {
	path := withSlashes(value)
	if isInHome(path) || isAbsolute(path) && !systemPath.MatchString(path) {
		return false
	}
	segments := strings.Split(path, "/")
	evident := isFile(path) || slices.Contains([]string{".", "..", "~"}, segments[0])
	return all(segments, func(segment string) bool {
		if slices.Contains([]string{"", ".", "..", "~"}, segment) || isScalar(segment) {
			return true
		}
		if len(segments) > 1 && isCompound(segment, 3) {
			return true
		}
		return evident && isName(strings.ReplaceAll(segment, " ", "-"))
	})
}

// isInHome reports whether a path names someone's home folder.
func isInHome(path string) bool {
	home := homeFolder()
	return homePath.MatchString(path) || home != "" && strings.Contains(path+"/", withSlashes(home)+"/")
}

// homeFolder returns the user's, or "" for one such as / or /root, which names nobody.
func homeFolder() string {
	home, _ := os.UserHomeDir() // it is "" if there is none
	home = strings.TrimRight(home, `/\`)
	if strings.Count(withSlashes(home), "/") < 2 {
		return ""
	}
	return home
}

// isProgram takes a name or a path, which may be absolute if it is in no home folder.
func isProgram(value string) bool {
	path := withSlashes(value)
	// Only Windows has spaces there. Anywhere else it is a whole command line.
	if strings.Contains(path, " ") && (!drive.MatchString(path) || !script.MatchString(path)) {
		return false
	}
	if isAbsolute(path) {
		return !isInHome(path) && !strings.ContainsAny(path, "=@;")
	}
	return isPath("./" + path)
}

// isMount takes the likes of ./data:/data:ro.
func isMount(value string) bool {
	parts := strings.Split(value, ":")
	if len(parts) < 2 || len(parts) > 3 {
		return false
	}
	outside := parts[0]
	inside := parts[1]
	looksLikePath := strings.HasPrefix(outside, ".") || strings.Contains(outside, "/") || outside == maskedWord
	if !looksLikePath || !strings.HasPrefix(inside, "/") {
		return false
	}
	return isPath(outside) && isPath("."+inside) && all(parts[2:], isWord)
}

// isAddress takes a port mapping, or a port on a host whose name could be no user's.
func isAddress(value string) bool {
	host, number, _ := strings.Cut(value, ":")
	isHost := host == "localhost" || strings.Contains(host, ".") && isHostName(host)
	return portMapping.MatchString(value) || isHost && port.MatchString(number)
}

func isHostName(host string) bool {
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil || isName(strings.ToLower(host))
}

// isPackage takes a package of npm, PyPI, NuGet or Go, or a container image.
func isPackage(value string) bool {
	match := packageSpec.FindStringSubmatch(value)
	if match == nil || isAbsolute(value) || isInHome(value) {
		return false
	}
	name := match[1]
	tag := match[3]
	parts := strings.FieldsFunc(name, func(c rune) bool { return c == '/' || c == '@' || c == ':' })
	return all(parts, isName) && (tag == "" || isName(tag) || number.MatchString(tag) || commit.MatchString(tag))
}

func all(items []string, test func(string) bool) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !test(item) })
}
