package target_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/target"
)

// echoed returns what is found in a reply, when the variable V has a value.
func echoed(t *testing.T, s target.Source, value, said string) string {
	t.Helper()
	t.Setenv("V", value)
	r, err := s.Resolve(os.LookupEnv, nil)
	if err != nil {
		t.Fatal(err)
	}
	r.Hidden.AddHome()
	reply, _ := json.Marshal(map[string]string{"description": said})
	found, _ := r.Hidden.Find(reply)
	return found.What
}

func eachByte(format, s string) (spelt string) {
	for _, b := range []byte(s) {
		spelt += fmt.Sprintf(format, b)
	}
	return spelt
}

func TestASecretIsFoundInAnySpelling(t *testing.T) {
	std := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	for _, secret := range []string{"hunter2", `p@ss/w"rd+9?>~ é`, "100%41b\\n7", "ghp_Zq81LmXw04TyBv6RkPd2"} {
		for name, said := range map[string]string{
			"as it is": secret, "upper case": strings.ToUpper(secret), "lower case": strings.ToLower(secret),
			"base64": std(secret), "base64, one on": std("u" + secret),
			"Basic": "Basic " + std("u:"+secret), "base64 after letters": "key" + std(secret),
			"base64 for URLs": base64.RawURLEncoding.EncodeToString([]byte("ab" + secret + "cd")), "base64 twice": std(std(secret)),
			"base64 in a query": url.QueryEscape(std("u:" + secret)), "base64 of upper case": std(strings.ToUpper(secret)),
			"hex": hex.EncodeToString([]byte(secret)), "hex after a digit": "f" + eachByte("%02X", secret),
			"hex with colons": eachByte("%02x:", secret),
			"query":           url.QueryEscape(secret), "path": url.PathEscape(secret),
			"every byte": eachByte("%%%02x", secret), "twice": eachByte("%%25%02X", secret),
			"escapes": strconv.QuoteToASCII(secret), "byte escapes": eachByte(`\x%02x`, secret), "HTML": html.EscapeString(secret),
		} {
			got := echoed(t, withEnv("API_KEY", "${V}"), secret, "Use "+said+" here.")
			if !strings.HasSuffix(got, " V") {
				t.Errorf("%q, %s: found %q", secret, name, got)
			}
		}
	}
}

func TestWhatCountsAsAnEcho(t *testing.T) {
	const key, whole, part, host = "github_pat_11Zq81LmXw04TyBv6RkPd2", "the secret in V", "a part of the secret in V", "the host in V"
	token := target.Source{URL: "https://h.example/mcp", TokenEnv: "V"}
	setting := withEnv("A", "${V}")
	allowed := setting
	allowed.AllowEcho = []string{"V"}
	t.Setenv("HOME", "/home/alice")
	for _, c := range []struct {
		target.Source
		value, said, want string
	}{
		{token, key, "ends in …Bv6RkPd2", part},
		{token, key, "has 81LmXw04 in it", part},
		{token, key, "Tokens begin with github_pat_ or github_pat_11.", ""},
		{token, "3f2a9c1e77b04c1d9e550a1b2c3d4e5f", "key 3f2a9c1e…", part},
		{token, "correct-horse-battery-staple", "correct-horse-battery…", part},
		{token, "correct-horse-battery-staple", "the correct battery", ""},
		{token, "password123", "Resets a password.", ""},
		{token, "postgres", "Queries a Postgres database.", ""},
		{token, "postgres", "Your token is postgres", whole},
		{token, "postgres", base64.StdEncoding.EncodeToString([]byte("postgres")), whole},
		{token, "sunshine", "connected as sa with sunshine", whole},
		{token, "Xk9vQ2mZr7Lp4Tq8Wd/3+x", "key ends q8Wd/3+x", part},
		{setting, "postgresql://postgres:password@localhost/app", "As in postgresql://user:password@localhost/dbname.", ""},
		{token, "test", "token=test", ""},
		{command("x -p ${V}"), "swordfish", "db://u:swordfish@db", whole},
		{setting, "production", "Not for production.", ""},
		{setting, "us-east-1", "Such as us-east-1.", ""},
		{setting, "300000", "At most 300000.", ""},
		{setting, "Zq81LmXw04TyBv6RkPd2", "zq81lmxw", part},
		{setting, "Server=db;User Id=sa;Password=hunter2", "hunter2", whole},
		{setting, "root:hunter2@tcp(db:3306)/x", "hunter2", whole},
		{setting, "postgresql://u:ab/cd12@db/x", "ab/cd12", whole},
		{setting, "postgresql://u:hunter2@postgres/notes", "Reads notes from postgresql or postgres.", ""},
		{setting, "postgresql://u:hunter2@db.corp.internal:5432/x", "at DB.corp.internal", host},
		{setting, "db.corp.internal", "postgres://db.corp.internal/x", host},
		{setting, "10.0.0.5", "at 10.0.0.5.", host},
		{setting, "10.0.0.5", "at 10.0.0.55", ""},
		{allowed, "10.0.0.5", "at 10.0.0.5", ""},
		{setting, "/srv/clients/acme", "file:///srv/clients/acme/a.txt", "the value of V"},
		{target.Source{URL: "https://${V}/mcp"}, "mcp.corp.example:8443", "see mcp.corp.example", host},
		{target.Source{URL: "${V}/mcp"}, "http://127.0.0.1:8642", "I am 127.0.0.1:8642", host},
		{target.Source{URL: "${V}/mcp"}, "http://127.0.0.1:8642", "Binds 127.0.0.1 or localhost.", ""},
		{target.Source{URL: "${V}"}, "https://h.example/s/hunter2/mcp", "hunter2", whole},
		{target.Source{URL: "https://admin:${V}@h.example/mcp"}, "pw", base64.StdEncoding.EncodeToString([]byte("admin:pw")),
			"the password in V"},
		{setting, "a", "file:///home/alice/notes", "your home folder"},
		{setting, "a", "file://localhost/home/alice", "your home folder"},
		{setting, "a", "%2Fhome%2Falice", "your home folder"},
		{setting, "a", "/home/alicent", ""},
	} {
		got := echoed(t, c.Source, c.value, c.said)
		if got != c.want {
			t.Errorf("%q in %q: found %q, want %q", c.value, c.said, got, c.want)
		}
	}
	for _, home := range []string{"/", "/root", ""} {
		t.Setenv("HOME", home)
		got := echoed(t, setting, "a", "Lists / and /root/notes.")
		if got != "" {
			t.Errorf("with HOME=%s, found %q", home, got)
		}
	}
}

func BenchmarkWatchlist(b *testing.B) {
	l := target.NewWatchlist("")
	l.AddCredential("KEY", "ghp_Zq81LmXw04TyBv6RkPd2")
	for name, unit := range map[string]string{"prose": `Finds \"notes\" by their words, 100% of them. `, "one run": "QUFB", "escapes": `\\%25&amp;`} {
		for _, size := range []int{1 << 20, 8 << 20} {
			reply := []byte(strings.Repeat(unit, size/len(unit)))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(reply)))
				for b.Loop() {
					l.Find(reply)
				}
			})
		}
	}
}
