package target

import (
	"encoding/base64"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// HomeVariable is the name under which the user's home folder is watched for.
const HomeVariable = "HOME"

// A Watchlist has the hidden values that a server must not get published by repeating them.
type Watchlist struct {
	finder finder
	public string
	echoes map[string]Echo // by the finder's label
	masked []string        // what [Watchlist.Mask] replaces, longest first
}

// An Echo says what a server repeated, without repeating it.
type Echo struct {
	Variable string
	What     string // such as "a part of the value of KEY"
}

// NewWatchlist returns an empty list. What the public text has is never watched for.
func NewWatchlist(public string) *Watchlist {
	return &Watchlist{public: strings.ToLower(public), echoes: map[string]Echo{}}
}

// watchlist returns what a server that is given these values must not repeat.
func (s *Source) watchlist(address string, values map[string]string, credentials map[string]bool) *Watchlist {
	public := variable.ReplaceAllStringFunc(strings.Join(s.templates(), "\n"), withDefaults)
	l := NewWatchlist(variable.ReplaceAllString(public, "\n"))
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		u = new(url.URL)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		if name != HomeVariable {
			l.keepForMasking(value, credentials[name] || namesCredential(name))
		}
		if slices.Contains(s.AllowEcho, name) {
			continue
		}
		inURL := strings.Contains(s.URL, "${"+name+"}") || strings.Contains(s.URL, "${"+name+":")
		switch {
		case inURL && strings.Contains(u.Host, value):
			l.AddHost(name, u.Host)
			l.AddSetting(name, value)
		case inURL, credentials[name], namesCredential(name):
			l.AddCredential(name, value)
		case name != HomeVariable:
			l.AddSetting(name, value)
		default:
			l.AddHome()
		}
		// A password that is too short to look for by itself is long enough with its user.
		password, _ := u.User.Password()
		if inURL && password == value {
			l.AddSetting(name, u.User.Username()+":"+password+"@")
		}
	}
	return l
}

// Find reports whether some text repeats a watched value, however it spells it.
func (l *Watchlist) Find(text []byte) (Echo, bool) {
	found, ok := l.echoes[l.finder.find(text)]
	return found, ok
}

func (l *Watchlist) add(text string, where surrounding, e Echo) {
	if len(text) >= shortestWatched && !strings.Contains(l.public, strings.ToLower(text)) {
		l.echoes[e.What] = e
		l.finder.add(text, where, e.What)
	}
}

// AddHome watches for the user's home folder, unless that names nobody.
func (l *Watchlist) AddHome() {
	home := homeFolder()
	if slices.Contains([]string{"/home/user", "/home/runner"}, home) {
		return
	}
	l.add(drive.ReplaceAllString(withSlashes(home), "/"), wholeWord, Echo{Variable: HomeVariable, What: "your home folder"})
}

// AddText watches for one text as a whole.
func (l *Watchlist) AddText(name, text string) {
	l.add(text, anywhere, Echo{Variable: name, What: "the value of " + name})
}

// AddToken watches for a secret that is in no variable, and for its parts. Nothing can allow its echo.
func (l *Watchlist) AddToken(name, token string) {
	l.addSecret(name, token)
	for label, echo := range l.echoes {
		if echo.Variable == name {
			l.echoes[label] = Echo{What: echo.What}
		}
	}
}

// AddHost watches for a host, which may have a port.
func (l *Watchlist) AddHost(name, host string) {
	e := Echo{Variable: name, What: "the host in " + name}
	hostname, _, err := net.SplitHostPort(host)
	if err == nil {
		l.add(host, wholeWord, e)
	} else {
		hostname = host
	}
	// Every machine has these addresses, and a host such as "postgres" is only a word.
	if !slices.Contains([]string{"127.0.0.1", "0.0.0.0"}, hostname) && !isWord(hostname) {
		l.add(hostname, wholeWord, e)
	}
}

// AddCredential watches for a value that is known to be secret, and for its parts.
func (l *Watchlist) AddCredential(name, value string) {
	value = authScheme.ReplaceAllString(strings.TrimSpace(value), "")
	if !strings.Contains(value, "://") && !strings.HasPrefix(value, "{") && !isFile(value) {
		l.addSecret(name, value)
	}
	l.AddSetting(name, value)
	// The value of a Basic header is a user and a password.
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && utf8.Valid(decoded) {
		if _, password, ok := strings.Cut(string(decoded), ":"); ok {
			l.addSecret(name, password)
		}
	}
}

var (
	// These find what is inside a URL, a connection string or JSON.
	innerSetting  = regexp.MustCompile(`([A-Za-z][\w.-]*)"?\s*(?:=|": *)\s*(?:"([^"]*)"|'([^']*)'|([^;&\s,]+))`)
	innerPassword = regexp.MustCompile(`([^:/@\s]*):([^/\s]\S*)@`)
	innerHost     = regexp.MustCompile(`(?:://(?:\S*@)?|@tcp\()([\w.-]+(?::[0-9]+)?|\[[0-9a-fA-F:]+\])`)
	hostSetting   = regexp.MustCompile(`(?i)(host|hostname|server|addr|address|domain|source)$`)
	alphanumeric  = regexp.MustCompile(`[\p{L}\p{N}]+`)
)

// AddSetting watches for a hidden value that may be harmless. An ordinary word or a
// number is passed over, since a server may well say it without having been told.
func (l *Watchlist) AddSetting(name, value string) {
	value = strings.TrimSpace(value)
	switch {
	case hostSetting.MatchString(name) && !strings.Contains(value, "/"), isHost(value):
		l.AddHost(name, value)
	case !isPublic(value):
		l.add(value, wholeWord, Echo{Variable: name, What: "the value of " + name})
	}
	for _, match := range innerHost.FindAllStringSubmatch(value, -1) {
		if !strings.HasPrefix(value, "{") { // a key file also names its vendor's public hosts
			l.AddHost(name, match[1])
		}
	}
	for _, match := range innerPassword.FindAllStringSubmatch(value, -1) {
		l.addSecret(name, match[2])
		l.add(match[1]+":"+match[2], wholeWord, Echo{Variable: name, What: "the password in " + name})
	}
	for _, match := range innerSetting.FindAllStringSubmatch(value, -1) {
		inner := match[2] + match[3] + match[4]
		if hostSetting.MatchString(match[1]) {
			l.AddHost(name, inner)
		} else if namesCredential(match[1]) {
			l.addSecret(name, inner)
		}
	}
	if u, err := url.Parse(value); err == nil && u.Host != "" {
		l.addURL(name, u)
	}
	for _, run := range alphanumeric.FindAllString(value, -1) {
		if !isName(run) && !isScalar(run) {
			l.addSecret(name, run)
		}
	}
}

// addURL watches for each part of a hidden URL that would be withheld from a public one.
func (l *Watchlist) addURL(name string, u *url.URL) {
	_, parts := Withhold("", Source{URL: u.String()})
	for _, part := range parts {
		if part != u.Host && !strings.HasPrefix(part, "/") {
			l.addSecret(name, part)
		}
	}
}

// isHost reports whether a value has the form of an address or of a domain name.
func isHost(value string) bool {
	isDomain := strings.Contains(value, ".") && isName(value) && !number.MatchString(value) && !isFile(value)
	return isDomain || net.ParseIP(value) != nil || isAddress(value)
}

// A part of a secret is watched for if it has one of these lengths.
const (
	randomPart = 8
	hexPart    = 10 // a reply has many digests, and one of them may have any 8 hex digits
	wordsPart  = 16 // of a passphrase, whose words are ordinary one by one
)

// stockPasswords are those of a program's documentation and default setup. A server's help may
// well have such a word, so it counts only where it is presented as a credential.
var stockPasswords = strings.Fields("postgres postgresql mariadb mongodb elastic clickhouse example secret default testing")

func (l *Watchlist) addSecret(name, secret string) {
	whole := Echo{Variable: name, What: "the secret in " + name}
	switch {
	case strings.EqualFold(secret, "password"):
		// Every example of a connection string has this word where its password belongs.
		return
	case slices.Contains(stockPasswords, strings.ToLower(secret)):
		l.add(secret, asCredential, whole)
	case isScalar(secret):
		l.add(secret, wholeWord, whole)
	default:
		l.add(secret, anywhere, whole)
	}
	for _, part := range partsOf(secret) {
		l.add(part, anywhere, Echo{Variable: name, What: "a part of the secret in " + name})
	}
}

// partsOf returns the stretches of a secret that ordinary text does not have. That leaves
// out a vendor's prefix, such as github_pat_, which a server may mention in its help.
func partsOf(secret string) (parts []string) {
	random := make([]byte, len(secret)) // 1 for each byte of a run that is no word
	for _, run := range alphanumeric.FindAllStringIndex(secret, -1) {
		word := secret[run[0]:run[1]]
		if len(word) == 1 || !isWord(word) && !isTokenHeader(word) {
			for i := run[0]; i < run[1]; i++ {
				random[i] = 1
			}
		}
	}
	isPassphrase := !slices.Contains(random, 1)
	for i := 0; i+randomPart <= len(secret); i++ {
		size := randomPart
		isInner := i > 0 && i+size < len(secret)
		if isPassphrase {
			size = wordsPart
		} else if isInner && isHex(secret[i:i+size]) {
			size = hexPart
		}
		if i+size > len(secret) {
			continue
		}
		part := secret[i : i+size]
		count := 0
		for _, bit := range random[i : i+size] {
			count += int(bit)
		}
		isPartOfName := isName(secret) && isName(part) && !strings.ContainsAny(part, "0123456789")
		isText := isPartOfName || isWord(strings.TrimFunc(part, unicode.IsPunct))
		if utf8.ValidString(part) && (isPassphrase || count >= shortestWatched && !isText) {
			parts = append(parts, part)
		}
	}
	return parts
}

// isTokenHeader reports whether a word is the header of a JWT, which many tokens share.
func isTokenHeader(word string) bool {
	return strings.HasPrefix(word, "eyJhbGciOi") || strings.HasPrefix(word, "eyJ0eXAiOi")
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdefABCDEF") == "" }
