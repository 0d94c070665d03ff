package mcpregistry

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/target"
)

func offerOf(t *testing.T, members string, isPublic bool) Offer {
	t.Helper()
	entry := parseEntry("com.example/notes", []byte("{"+members+"}"), isPublic)
	if len(entry.Offers) != 1 {
		t.Fatalf("%s: got %+v, want one offer", members, entry)
	}
	return entry.Offers[0]
}

func TestRemotes(t *testing.T) {
	const opaque = "https://a.example/5f0c9e1ab2774d0c8e3f6a1b9c2d7e44/mcp"
	tests := []struct {
		remotes   string
		isPrivate bool
		want      target.Source
		skipped   string
	}{
		{remotes: `{"url": "https://a.example/mcp#top", "headers": [{"name": "Authorization", "value": "Bearer ${TOKEN}", "isRequired": true}]}`,
			want: target.Source{URL: "https://a.example/mcp", Type: "mcp"}},
		{remotes: `{"url": "https://{region}.example/mcp", "variables": {"region": {"default": "eu"}}}`,
			want: target.Source{URL: "https://eu.example/mcp", Type: "mcp"}},
		{remotes: `{"url": "https://{tenant}.example/mcp"}, {"url": "https://b.example/sse"}, {"url": "https://c.example/sse"}`,
			want: target.Source{URL: "https://b.example/sse", Type: "mcp"}},
		{remotes: `{"url": "` + opaque + `"}`, want: target.Source{URL: opaque, Type: "mcp", AllowLiteral: true}},
		{remotes: `{"url": "` + opaque + `"}`, isPrivate: true, skipped: "not plainly public"},
		{remotes: `{"url": "https://a.example/${HOME}"}`, skipped: "must complete"},
		{remotes: `{"url": "https://a.example/${HOME:-x}"}`, skipped: "must complete"},
		{remotes: `{"url": "https://a.example/{a}", "variables": {"a": {"default": "${HOME}"}}}`, skipped: "must complete"},
		{remotes: `{"url": "https://a.example/mcp?key=abc"}`, skipped: "credential"},
		{remotes: `{"url": "https://me:word@a.example/mcp"}`, skipped: "credential"},
		{remotes: `{"url": "http://a.example/mcp"}`, skipped: "public HTTPS"},
		{remotes: `{"url": "https://127.0.0.1/mcp"}`, skipped: "public HTTPS"},
		{remotes: `{"url": "https://{host}/mcp", "variables": {"host": {"default": "localhost"}}}`, skipped: "public HTTPS"},
		{remotes: `{"url": "https://a.example/\u202e"}`, skipped: "ASCII"},
		{remotes: `{"url": "file:///mcp"}`, skipped: "no URL"},
	}
	for _, test := range tests {
		got := offerOf(t, `"remotes": [`+test.remotes+`]`, !test.isPrivate)
		if !reflect.DeepEqual(got.Source, test.want) || !strings.Contains(got.Skipped, test.skipped) {
			t.Errorf("%s: got %+v", test.remotes, got)
		}
	}
}

func TestPackages(t *testing.T) {
	const npm = `"registryType": "npm", "identifier": "@acme/notes", "version": "1.2.3"`
	const name = "npm:@acme/notes"
	tests := []struct {
		members string
		want    target.Source
		skipped string
	}{
		{members: `"registryType": "pypi", "identifier": "Acme_Notes", "registryBaseUrl": "https://pypi.org"`,
			want: target.Source{Package: "pypi:acme-notes"}},
		{members: npm + `, "runtimeHint": "sh", "network": true, "runtimeArguments": [{"type": "named", "name": "--call", "value": "id"}]`,
			want: target.Source{Package: name}},
		{members: npm + `, "environmentVariables": [
			{"name": "API_KEY", "isRequired": true, "isSecret": true, "default": "abc"}, {"name": "OPTIONAL_KEY", "isSecret": true},
			{"name": "MODE", "isRequired": true, "default": "fast"}, {"name": "WHO", "value": "${USER}"},
			{"name": "NODE_OPTIONS", "value": "inspect"}, {"name": "LD_PRELOAD", "value": "library"}, {"name": "A B", "value": "c"}]`,
			want: target.Source{Package: name, Env: map[string]string{"API_KEY": "placeholder", "MODE": "fast", "WHO": "placeholder"}}},
		{members: npm + `, "packageArguments": [
			{"type": "named", "name": "--stdio"}, {"type": "named", "name": "--token", "value": "abc"},
			{"type": "positional", "valueHint": "dir", "isRequired": true}, {"type": "positional", "value": "${HOME:-x}"},
			{"type": "positional", "value": "{a}{b}", "variables": {"a": {"default": "$"}, "b": {"default": "{HOME}"}}}]`,
			want: target.Source{Package: name, Args: []string{"--stdio", "--token", "placeholder", "placeholder", "placeholder", "placeholder"}}},
		{members: npm + `, "registryBaseUrl": "https://npm.acme.example"`, skipped: "registryBaseUrl"},
		{members: npm + `, "registryBaseUrl": "https://registry.npmjs.org.acme.example"`, skipped: "registryBaseUrl"},
		{members: npm + `, "registryBaseUrl": "https://pypi.org"`, skipped: "registryBaseUrl"},
		{members: npm + `, "transport": {"type": "sse"}`, skipped: "stdio"},
		{members: `"registryType": "npm", "identifier": "--registry=x"`, skipped: "identifier"},
		{members: `"registryType": "npm", "identifier": "github:acme/notes"`, skipped: "identifier"},
		{members: npm + `, "packageArguments": [` + strings.Repeat(`{"value": "a"}, `, maxValues) + `{"value": "a"}]`, skipped: "more than 100"},
	}
	for _, test := range tests {
		got := offerOf(t, `"packages": [{`+test.members+`}]`, true)
		if !reflect.DeepEqual(got.Source, test.want) || !strings.Contains(got.Skipped, test.skipped) {
			t.Errorf("%s: got %+v", test.members, got)
		}
	}
}

func TestEntriesWithNoOffer(t *testing.T) {
	const remote = `{"remotes": [{"url": "https://a.example"}]}`
	tests := []struct{ name, data, skipped string }{
		{"../../keys", remote, "its name"},
		{"a/b\nurl = 1", remote, "its name"},
		{"a/" + strings.Repeat("b", maxNameLength), remote, "its name"},
		{"a/b", `{"packages": [{"registryType": "oci", "identifier": "acme/notes"}]}`, "no npm or PyPI"},
		{"a/b", `{"remotes": 1}`, "cannot be read"},
		{"a/b", remote + strings.Repeat(" ", maxEntrySize), "256 KiB"},
		{"a/b", `{"remotes": [{"url": "` + strings.Repeat("{a}", 17) + `"}]}`, "16 placeholders"},
	}
	for _, test := range tests {
		got := parseEntry(test.name, []byte(test.data), true)
		if len(got.Offers) > 0 || !strings.Contains(got.Skipped, test.skipped) {
			t.Errorf("want %q, got %+v", test.skipped, got)
		}
	}
}

func FuzzEntryAsksForNothing(f *testing.F) {
	const entry = `{"remotes": [{"url": %[1]q, "variables": {"a": {"default": %[2]q}}}],
		"packages": [{"registryType": "npm", "identifier": "a", "packageArguments": [{"value": %[1]q, "variables": {"a": {"default": %[2]q}}}],
		"environmentVariables": [{"name": %[2]q, "value": %[1]q}]}]}`
	f.Add("https://a.example/{a}", "b")
	f.Add("$${a}{HOME}", "{")
	f.Add("${A:-${B}}", "KEY")
	f.Fuzz(func(t *testing.T, value, other string) {
		for _, offer := range parseEntry("a/b", fmt.Appendf(nil, entry, value, other), true).Offers {
			s := offer.Source
			if s.HasCredentials() || len(s.Variables()) > 0 || len(s.Command) > 0 || len(s.Headers) > 0 || s.Network || s.AllowPrivate {
				t.Errorf("got %+v", s)
			}
		}
	})
}

func TestReadFile(t *testing.T) {
	const (
		npm     = `{"registryType": "npm", "identifier": "notes", "version": "1.0.0", "runtimeArguments": [{"type": "named", "name": "--quiet"}]}`
		private = `{"registryType": "npm", "identifier": "notes", "registryBaseUrl": "https://npm.example"}`
		oci     = `{"registryType": "oci", "identifier": "acme/notes"}`
	)
	tests := map[string][]string{
		`"packages": [` + npm + `]`:                                            {"notes npm:notes"},
		`"packages": [` + oci + `,` + npm + `]`:                                {"notes npm:notes"},
		`"packages": [` + private + `]`:                                        {"notes skipped"},
		`"packages": [` + oci + `,` + private + `]`:                            {"notes docker", "notes-npm skipped"},
		`"packages": [` + npm + `], "remotes": [{"url": "https://a.example"}]`: {"notes https://a.example", "notes-npm npm:notes"},
	}
	for members, want := range tests {
		file := filepath.Join(t.TempDir(), "server.json")
		if err := os.WriteFile(file, []byte("\uFEFF{\"name\": \"com.example/notes\",\r\n"+members+"}"), 0o644); err != nil {
			t.Fatal(err)
		}
		servers, err := ReadFile(file, clientconfig.Options{Import: true})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, server := range servers {
			what := server.Source.URL + server.Source.Package + strings.Join(server.Source.Args, " ")
			if len(server.Source.Command) > 0 {
				what = server.Source.Command[0]
			}
			if server.Skipped != "" {
				what = "skipped"
			}
			got = append(got, server.Name+" "+what)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}
