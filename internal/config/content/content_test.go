package content_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/example"
)

// files returns a registry that has some files, given as a name and a content in turn.
func files(namesAndContents ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndContents, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// checkFault checks that an error is the user's to mend, and that it begins as it should.
func checkFault(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || problem.KindOf(err) != problem.Usage || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

const settings = `name = "A registry"
issuer = "https://registry.example/"
anchor.log = "none"
`

func TestTheDefaultsOfARegistry(t *testing.T) {
	for _, file := range []string{settings, "\ufeff" + strings.ReplaceAll(settings, "\n", "\r\n")} {
		config, err := content.ReadConfig(files("content/registry.toml", file))
		if err != nil {
			t.Fatal(err)
		}
		got := []string{config.Issuer, config.BaseURL, config.Policies.Reputation, config.Policies.NetworkValue}
		want := []string{
			"https://registry.example", "https://registry.example", "passport-reputation-v1", "passport-network-value-v2",
		}
		if !slices.Equal(got, want) || config.Observe.Interval() != 20*time.Hour || config.Anchor.Enabled() {
			t.Errorf("got %+v", config)
		}
	}
}

func TestAFaultInTheSettingsNamesItsKey(t *testing.T) {
	replaced := func(old, replacement string) string { return strings.Replace(settings, old, replacement, 1) }
	tests := map[string]string{
		replaced("A registry", " "):                               "name:",
		replaced("name", "Name"):                                  `unknown key "Name"`,
		replaced("example/", "example/?a"):                        "issuer:",
		replaced("example/", "example/$(id)"):                     "issuer:",
		replaced("//", "//user@"):                                 "issuer:",
		replaced("none", "rekor"):                                 "anchor.log:",
		replaced("none", "rekor-v1"):                              "anchor.url:",
		replaced("none", "rekor-v2") + `anchor.url = "https://a"`: "anchor.timestamp_url:",
		settings + `base_url = "registry.example"`:                "base_url:",
		settings + `repository = "git@git.example:a/b"`:           "repository:",
		settings + `observe.unchanged_interval = "1d"`:            "observe.unchanged_interval:",
		settings + `observe.unchanged_interval = "-1h"`:           "observe.unchanged_interval:",
		settings + `observe.shards = 257`:                         "observe.shards:",
		settings + `generator.revision = "--upload-pack=x"`:       "generator.revision:",
		settings + `policies.reputation = "mine"`:                 "policies:",
		settings + strings.Repeat("a.", 2000) + "a = 1":           "more than 2000 dots and brackets",
	}
	for file, want := range tests {
		_, err := content.ReadConfig(files("content/registry.toml", file))
		checkFault(t, err, "content/registry.toml: "+want)
	}
}

func TestANameStaysTextInTheSettings(t *testing.T) {
	const name = "\"A\"\nissuer = 'https://other.example' \\ é"
	written := content.Config{Name: name, Issuer: "https://registry.example", Anchor: content.Anchor{Log: "none"}}
	read, err := content.ReadConfig(files("content/registry.toml", string(written.Encode())))
	if err != nil || read.Name != name || read.Issuer != "https://registry.example" {
		t.Errorf("got %+v and the error %v", read, err)
	}
}

func TestCloneURL(t *testing.T) {
	tests := []struct{ issuer, repository, want string }{
		{"https://you.github.io/registry", "", "https://github.com/you/registry"},
		{"https://you.github.io", "", "https://github.com/you/you.github.io"},
		{"https://you.github.io", "https://git.example/a", "https://git.example/a"},
		{"https://you.github.io.example", "", ""},
	}
	for _, test := range tests {
		config := content.Config{Issuer: test.issuer, Repository: test.repository}
		if config.CloneURL() != test.want {
			t.Errorf("%s: got %q, want %q", test.issuer, config.CloneURL(), test.want)
		}
	}
}

const (
	subjectFile  = "content/subjects/my-subject/subject.toml"
	manifestFile = "content/subjects/my-subject/manifest.json"
)

func TestEachKindOfSubjectHasItsOwnKeys(t *testing.T) {
	const (
		service = "kind = 'service'\nurl = 'https://service.example/mcp'\n"
		engine  = "kind = 'engine'\n"
		agent   = "kind = 'agent'\n"
	)
	tests := map[string]string{
		"kind = 'withdrawn'":                    "kind: want",
		service + "token = 'abc'":               `unknown key "token"`,
		service + "owner = 'a.example'":         "kind: name, owner, domains and keys are for",
		service + "endpoint_env = 'A'":          "endpoint_env: that is for an engine",
		engine + "url = 'https://a.example'":    "kind: an engine's address is never stored",
		engine + "endpoint_env = 'https://a.b'": "endpoint_env:",
		engine + "token_env = 'not a name'":     "token_env:",
		agent + "command = ['a']":               "kind: an agent is never contacted",
		agent + "domains = ['Law']":             "domains:",
	}
	for file, want := range tests {
		_, err := content.ReadSettings(files(subjectFile, file), "my-subject")
		checkFault(t, err, subjectFile+": "+want)
	}
}

func TestAnAgentsKeyGetsItsID(t *testing.T) {
	const file = `kind = "agent"
keys = [{kty = "OKP", crv = "Ed25519", x = "O2onvM62pC1io6jQKm8Nc2UyFXcd4kOmOsBIoYtZ2ik"}]`
	subject, err := content.ReadSubject(files(subjectFile, file), "my-subject")
	if err != nil || subject.Keys[0].ID != "f593f4dcdbbc1ab5cf01491b28dc4738" {
		t.Errorf("got %+v and the error %v", subject, err)
	}
}

func TestAServiceGetsItsTokenOnlyWithConsent(t *testing.T) {
	for consent, want := range map[bool]string{false: "", true: "TOKEN"} {
		subject := content.Subject{PublishAuthenticated: consent}
		subject.TokenEnv = "TOKEN"
		if subject.Observable().TokenEnv != want {
			t.Errorf("with consent %t, got the variable %q", consent, subject.Observable().TokenEnv)
		}
	}
}

func TestTheVariablesOfAnEngine(t *testing.T) {
	engine := &example.Engine{Slug: "my-subject", Name: "An engine", Version: "1.0.0", Markets: "US"}
	tests := []struct {
		settings   string
		needsToken bool
		endpoint   string
		token      string
	}{
		{"", false, "PASSPORT_ENDPOINT_MY_SUBJECT", ""},
		{"", true, "PASSPORT_ENDPOINT_MY_SUBJECT", "PASSPORT_TOKEN_MY_SUBJECT"},
		{"endpoint_env = 'A'\ntoken_env = 'B'", true, "A", "B"},
	}
	for _, test := range tests {
		fsys := files(subjectFile, "kind = 'engine'\n"+test.settings, manifestFile, engine.Manifest(test.needsToken))
		subject, err := content.ReadSubject(fsys, "my-subject")
		if err != nil {
			t.Fatal(err)
		}
		if subject.EndpointVariable() != test.endpoint || subject.TokenVariable() != test.token {
			t.Errorf("got %q and %q, want %+v", subject.EndpointVariable(), subject.TokenVariable(), test)
		}
	}

	engine.Slug = "renamed"
	_, err := content.ReadSubject(files(subjectFile, "kind = 'engine'", manifestFile, engine.Manifest(false)), "my-subject")
	checkFault(t, err, manifestFile+": $.engine.slug:")
}

func TestWhichFoldersAreSubjects(t *testing.T) {
	fsys := files(
		"content/subjects/alpha/subject.toml", "",
		"content/subjects/Beta/subject.toml", "",
		"content/subjects/.hidden/subject.toml", "",
		"content/subjects/README.md", "",
	)
	fsys["content/subjects/link"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("alpha")}

	slugs, misnamed, err := content.SubjectFolders(fsys)
	var refused []string
	for _, entry := range misnamed {
		refused = append(refused, entry.Name)
	}
	if err != nil || !slices.Equal(slugs, []string{"alpha"}) || !slices.Equal(refused, []string{"Beta", "link"}) {
		t.Errorf("got %q, with %q misnamed and the error %v", slugs, refused, err)
	}
	_, err = content.Slugs(fsys)
	checkFault(t, err, "content/subjects/Beta:")
}

func TestAPageUnderNearlyTheRightNameIsNotIgnored(t *testing.T) {
	for _, name := range []string{"about.MD", "about.md.txt"} {
		_, err := content.Pages(files("content/"+name, ""))
		checkFault(t, err, "content/"+name+" is not read under that name; rename it to about.md")
		err = content.CheckAbout(files("content/subjects/alpha/"+name, ""), "alpha")
		checkFault(t, err, "content/subjects/alpha/"+name+" is not read under that name")
	}
}

func TestBenchmarks(t *testing.T) {
	const start = "market = 'US'\ntitle = 'A set'\ntickers = ['AAA']\n"
	benchmarks, err := content.ReadBenchmarks(files(
		"content/benchmarks/a-later.toml", start+"as_of = 2026-02-01",
		"content/benchmarks/b-earlier.toml", start+"as_of = '2026-01-01'",
	))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, benchmark := range benchmarks {
		got = append(got, benchmark.ID+" "+benchmark.AsOf)
	}
	if !slices.Equal(got, []string{"b-earlier 2026-01-01", "a-later 2026-02-01"}) {
		t.Errorf("got %q", got)
	}

	faults := map[string]string{
		start + "as_of = 'May'":                     "as_of:",
		start + "as_of = 2026-01-01\nprobe = 'AAA'": "tickers: AAA is listed twice",
	}
	for file, want := range faults {
		_, err := content.ReadBenchmarks(files("content/benchmarks/set.toml", file))
		checkFault(t, err, "content/benchmarks/set.toml: "+want)
	}
}
