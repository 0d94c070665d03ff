package oauth

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

func TestPublished(t *testing.T) {
	const (
		own      = resourceMetadataPath + "/a/mcp"
		root     = resourceMetadataPath
		declared = `Bearer resource_metadata="ORIGIN/about"`
		absent   = `{"metadata":"absent"}`
		invalid  = `{"metadata":"invalid"}`
		unread   = `{"metadata":"unread"}`
	)
	tests := []struct {
		name, challenge string
		// path has the reply, which is a status or a body. Every other path has status 404.
		path, reply string
		want        string
	}{
		{name: "no OAuth", challenge: `Basic realm="x"`, want: absent},
		{name: "a page for any path", path: own, reply: "<html>", want: absent},
		{name: "other JSON for any path", path: own, reply: `{"ok": true}`, want: absent},
		{name: "a refusal for any path", path: own, reply: "401", want: absent},
		{name: "an outage", path: own, reply: "503", want: unread},
		{name: "a neighbour's", path: root, reply: `{"resource": "ORIGIN/b/mcp"}`, want: absent},
		{name: "the origin's", path: root, reply: "\uFEFF" + `{"resource": "ORIGIN/"}`, want: `{"metadata":"read","resource":"ORIGIN/"}`},
		{name: "a longer name", path: own, reply: `{"resource": "ORIGIN/a/m"}`, want: `{"metadata":"other_resource","resource":"ORIGIN/a/m"}`},
		{
			name: "declared", challenge: `Basic realm="x", bearer error="", scope="b a  b", resource_metadata="ORIGIN/about"`, path: "/about",
			reply: `{"resource": "ORIGIN/a/mcp", "authorization_servers": ["z", "y"], "scopes_supported": ["d", "c"],
				"bearer_methods_supported": ["header", "body"], "signed_metadata": "new each time"}`,
			want: `{"challengeScopes":["a","b"],"issuers":["z","y"],"metadata":"read","other":{"bearer_methods_supported":"body header"},` +
				`"resource":"ORIGIN/a/mcp","scopesSupported":["c","d"]}`,
		},
		{name: "declared and missing", challenge: declared, want: absent},
		{name: "declared and refused", challenge: declared, path: "/about", reply: "403", want: unread},
		{name: "a wrong type", challenge: declared, path: "/about", reply: `{"resource": "ORIGIN", "authorization_servers": "a"}`, want: invalid},
		{name: "a repeated member", challenge: declared, path: "/about", reply: `{"resource": "a", "resource": "ORIGIN"}`, want: invalid},
		{name: "too much to keep", challenge: declared, path: "/about", reply: `{"resource": "` + strings.Repeat("a", 17<<10) + `"}`, want: invalid},
		{name: "too much to read", challenge: declared, path: "/about", reply: strings.Repeat(" ", 257<<10) + `{"resource": "ORIGIN"}`, want: invalid},
		{name: "too deep", challenge: declared, path: "/about", reply: `{"resource": "ORIGIN", "a": ` + strings.Repeat("[", 20) + strings.Repeat("]", 20) + "}", want: invalid},
		{name: "on another origin", challenge: `Bearer resource_metadata="OTHER/about?k=1"`, want: `{"metadata":"other_origin","metadataUrl":"OTHER/about"}`},
	}
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was contacted") }))
	defer other.Close()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				status, _ := strconv.Atoi(test.reply)
				if r.URL.Path != test.path {
					status = http.StatusNotFound
				}
				w.Header().Set("Retry-After", "0")
				w.WriteHeader(cmp.Or(status, http.StatusOK))
				fmt.Fprint(w, strings.ReplaceAll(test.reply, "ORIGIN", "http://"+r.Host))
			}))
			defer server.Close()
			fill := strings.NewReplacer("ORIGIN", server.URL, "OTHER", other.URL).Replace

			network := Network{Named: mustParse(t, server.URL+"/a/mcp"), AllowPrivate: true, Timeout: patience}
			got := canon.Encode(Lookup{Network: network, Challenge: fill(test.challenge)}.Published(t.Context()))
			if string(got) != fill(test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestASignInReadsMetadataOnAnotherOriginOnlyThroughTheGuard(t *testing.T) {
	s := newScene(t)
	network := Network{Named: s.endpoint, AllowPrivate: true, Timeout: patience}
	published := Lookup{Network: network, Challenge: `Bearer resource_metadata="` + s.Issuer + `/about"`, Roam: true}.Published(t.Context())
	if published.Metadata != surface.MetadataUnread {
		t.Errorf("the metadata is %s", published.Metadata)
	}
	s.wantCount("issuer", 0)
}
