package clientconfig

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
)

func TestEachClientsSettingsForSigningIn(t *testing.T) {
	const secret = "Zr8kQw3Lp0Xv7Tn2"
	tests := []struct {
		settings string
		want     Login
		note     string
	}{
		{
			settings: `"oauth": {"clientId": "desk", "callbackPort": 8976, "scopes": "read write"}`,
			want:     Login{ClientID: "desk", RedirectURI: "http://localhost:8976/callback", Scopes: []string{"read", "write"}},
		},
		{
			settings: `"auth": {"CLIENT_ID": "${env:ID}", "CLIENT_SECRET": "` + secret + `", "scopes": ["read"]}`,
			want:     Login{ClientID: "${ID}", ClientSecret: secret, Scopes: []string{"read"}},
		},
		{
			settings: `"oauth": {"clientSecret": "{env:KEY}", "scope": "read", "redirectUri": "http://localhost:1/a", "issuer": "https://a.example"}`,
			want:     Login{ClientSecret: "${KEY}", Scopes: []string{"read"}, RedirectURI: "http://localhost:1/a", Issuer: "https://a.example"},
		},
		{
			settings: `"scopes": ["read"], "oauth": {"client_id": "desk", "callback_port": 8976}`,
			want:     Login{ClientID: "desk", RedirectURI: "http://127.0.0.1:8976/callback", Scopes: []string{"read"}},
		},
		{settings: `"oauth": false`, want: Login{Off: true}},
		{settings: `"oauth": {"enabled": false}`, want: Login{Off: true}},
		{settings: `"oauth": {"enabled": true, "tokenUrl": "https://a.example/token"}`, note: `"oauth.tokenUrl" is not used`},
		{settings: `"oauth": {"clientId": 7}`, note: `"oauth.clientId" is not used`},
		{settings: `"authProviderType": "google_credentials"`, note: `"authProviderType" is not used`},
	}
	for _, test := range tests {
		dir := t.TempDir()
		file := filepath.Join(dir, ".mcp.json")
		config := `{"mcpServers": {"notes": {"url": "https://notes.example/mcp", ` + test.settings + `}}}`
		if err := os.WriteFile(file, []byte(config), 0o644); err != nil {
			t.Fatal(err)
		}
		servers, err := Read(file, Options{ProjectDir: dir})
		if err != nil {
			t.Fatal(err)
		}
		server := servers[0]
		notes := strings.Join(server.Notes, "\n")
		if !reflect.DeepEqual(server.Login, test.want) || !strings.Contains(notes, test.note) || (notes == "") != (test.note == "") {
			t.Errorf("%s: got %+v and the notes %q", test.settings, server.Login, notes)
		}
		if server.Source.MayUseLogin() == test.want.Off || server.Source.HasClient() {
			t.Errorf("%s: the source is %+v", test.settings, server.Source)
		}
		if pinned := string(canon.Encode(server.Launch)); len(server.Launch.Settings) == 0 || strings.Contains(pinned, secret) {
			t.Errorf("%s: the launch is %s", test.settings, pinned)
		}
	}
}
