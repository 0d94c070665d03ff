package target

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	anyURL    = regexp.MustCompile(`(?s)^((?:jdbc:)?(?i:[a-z]{2,12}[0-9]?(?:\+[a-z]{2,12}[0-9]?)?|s3)://)(.*)$`)
	urlParts  = regexp.MustCompile(`(?s)^([^/?#]*)([^?#]*)(\?[^#]*)?(#.*)?$`)
	hostPort  = regexp.MustCompile(`^(.*?)(:([0-9]{1,5}|` + maskedWord + `))?$`)
	webScheme = regexp.MustCompile(`(?i)^(git\+)?(https?|wss?|ssh)://`)
	// publicQuery matches the few values of a query that could be no key.
	publicQuery = regexp.MustCompile(`^(v?[0-9]{1,3}|[0-9]{4}-[0-9]{2}-[0-9]{2}(-preview)?)$`)
)

// endpoint rewrites the URL of a source. Its fragment is never sent, so it is dropped.
func (w *withholder) endpoint(raw string) string {
	address, fragment, _ := strings.Cut(raw, "#")
	if anyURL.MatchString(address) {
		address = w.url("url", address)
	} else {
		address = w.afterUser(address) // it begins with a variable
	}
	if !isPublic(fragment) {
		w.places = append(w.places, place{key: w.at.key, what: "the URL's fragment"})
	}
	return address
}

// url rewrites each part of a URL by itself. It takes whole what only looks like one.
func (w *withholder) url(name, raw string) string {
	match := anyURL.FindStringSubmatch(raw)
	scheme := match[1]
	rest := match[2]
	user, address := cutUser(scheme, rest)
	if !webScheme.MatchString(scheme) && !mask.MatchString(rest) && strings.ContainsAny(address, "; ") {
		return w.take(name, raw)
	}
	if strings.HasPrefix(rest, "/") { // a local file, as in sqlite:///notes.db
		isLocal := func(path string) bool { return isPath(path) || !strings.Contains(path[1:], "/") && isPath("."+path) }
		return scheme + w.keepIf(isLocal, name, rest)
	}
	return scheme + w.user(scheme, user) + w.afterUser(address)
}

// cutUser cuts what follows a scheme after the "@" that ends its user. People write
// passwords with "/", "?" and "#" unescaped, so that is the last "@", unless what comes
// first is plainly the host of a web address.
func cutUser(scheme, rest string) (user, address string) {
	searched := rest
	if webScheme.MatchString(scheme) {
		authority := urlParts.FindStringSubmatch(rest)[1]
		host := mask.ReplaceAllString(authority[strings.LastIndex(authority, "@")+1:], maskedWord)
		name := hostPort.FindStringSubmatch(host)[1]
		if strings.HasPrefix(name, "[") || !strings.Contains(name, ":") {
			searched = authority
		}
	}
	end := strings.LastIndex(searched, "@") + 1
	return rest[:end], rest[end:]
}

// user rewrites "name:password@". On the web, a name without a password is a token.
func (w *withholder) user(scheme, user string) string {
	if user == "" {
		return ""
	}
	name, password, hasPassword := strings.Cut(strings.TrimSuffix(user, "@"), ":")
	if password == "" && name != "git" && webScheme.MatchString(scheme) {
		name = w.urlPart("user", name, nothing)
	} else {
		name = w.urlPart("user", name, isOrdinary)
	}
	if !hasPassword {
		w.expectCredentials(name)
		return name + "@"
	}
	password = w.urlPart("password", password, nothing)
	w.expectCredentials(password)
	return name + ":" + password + "@"
}

func nothing(string) bool { return false }

func (w *withholder) afterUser(address string) string {
	parts := urlParts.FindStringSubmatch(address)
	host := w.urlPart("host", parts[1], func(host string) bool { return isHostName(hostPort.FindStringSubmatch(host)[1]) })
	rewritten := host + w.path(parts[1], parts[2]) + w.query(parts[3])
	if fragment, ok := strings.CutPrefix(parts[4], "#"); ok {
		// A package manager reads it, as in git+https://…#v1.2.
		isReference := func(s string) bool { return isPublic(s) || isRepository(parts[1], parts[2]) && commit.MatchString(s) }
		if name, value, ok := cutAssignment(fragment); ok && namesCredential(name) {
			return rewritten + "#" + name + "=" + w.credential(name, value)
		}
		rewritten += "#" + w.urlPart("fragment", fragment, isReference)
	}
	return rewritten
}

// isRepository reports whether a URL's path is made of the names of an owner and a project.
func isRepository(host, path string) bool {
	return host == "github.com" || host == "gitlab.com" || strings.Contains(path, ".git") || strings.Contains(path, "/@")
}

func (w *withholder) path(host, path string) string {
	segments := strings.Split(path, "/")
	previous := ""
	for i, segment := range segments {
		segments[i] = w.urlPart("path", segment, func(s string) bool {
			switch {
			case namesCredential(previous) && isOrdinary(previous):
				return s == "mcp" || transport.MatchString(s) || shortCode.MatchString(s) || isFile(s) && isName(s)
			case isRepository(host, path):
				return isPackage(s)
			}
			return isScalar(s) || isCompound(s, 2) || isFile(s) && isName(s)
		})
		previous = segment
	}
	return strings.Join(segments, "/")
}

// isQuerySetting reports whether the value of a query's parameter is plainly public. Keys also
// go by such short names as k, id and code, so ordinary words count only under a longer one.
func isQuerySetting(name, value string) bool {
	const shortestName = 5
	switch {
	case onOff.MatchString(value):
		return true
	case namesCredential(name):
		return false
	case transport.MatchString(value), publicQuery.MatchString(value):
		return true
	}
	return len(name) >= shortestName && all(strings.Split(value, ","), isOrdinary)
}

// query rewrites "?name=value&…".
func (w *withholder) query(query string) string {
	if query == "" {
		return ""
	}
	pairs := strings.Split(query[1:], "&")
	for i, pair := range pairs {
		name, value, hasValue := strings.Cut(pair, "=")
		decoded, _ := url.QueryUnescape(name) // it is "" if it is malformed, and then no name
		if !hasValue || strings.Trim(value, "=") == "" || !isName(decoded) {
			pairs[i] = w.urlPart("query", pair, nothing)
			w.expectCredentials(pairs[i])
			continue
		}
		isSetting := func(value string) bool { return isQuerySetting(decoded, value) }
		value = w.keepPart("query", decoded, value, isSetting)
		w.expectCredentials(value)
		pairs[i] = name + "=" + value
	}
	return "?" + strings.Join(pairs, "&")
}

// urlPart is [withholder.keepIf] for a part of a URL, whose variable is named after it.
func (w *withholder) urlPart(part, value string, test func(string) bool) string {
	return w.keepPart(part, part, value, test)
}

func (w *withholder) keepPart(part, name, value string, test func(string) bool) string {
	whole := w.at
	w.at.what = "the " + part + " in " + whole.what
	kept := w.keepIf(test, name, value)
	w.at = whole
	return kept
}
