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
			"as it is":             secret,
			"upper case":           strings.ToUpper(secret),
			"lower case":           strings.ToLower(secret),
			"base64":               std(secret),
			"base64, one on":       std("u" + secret),
			"Basic":                "Basic " + std("u:"+secret),
			"base64 after letters": "key" + std(secret),
			"base64 for URLs":      base64.RawURLEncoding.EncodeToString([]byte("ab" + secret + "cd")),
			"base64 twice":         std(std(secret)),
			"base64 in a query":    url.QueryEscape(std("u:" + secret)),
			"base64 of upper case": std(strings.ToUpper(secret)),
			"hex":                  hex.EncodeToString([]byte(secret)),
			"hex after a digit":    "f" + eachByte("%02X", secret),
			"hex with colons":      eachByte("%02x:", secret),
			"query":                url.QueryEscape(secret),
			"path":                 url.PathEscape(secret),
			"every byte":           eachByte("%%%02x", secret),
			"twice":                eachByte("%%25%02X", secret),
			"escapes":              strconv.QuoteToASCII(secret),
			"byte escapes":         eachByte(`\x%02x`, secret),
			"HTML":                 html.EscapeString(secret),
		} {
			got := echoed(t, withEnv("API_KEY", "${V}"), secret, "Use "+said+" here.")
			if !strings.HasSuffix(got, " V") {
				t.Errorf("%q, %s: found %q", secret, name, got)
			}
		}
	}
}

func TestWhatCountsAsAnEcho(t *testing.T) {
	const (
		key   = "github_pat_11Zq81LmXw04TyBv6RkPd2"
		whole = "the secret in V"
		part  = "a part of the secret in V"
		host  = "the host in V"
	)
	token := target.Source{URL: "https://h.example/mcp", TokenEnv: "V"}
	setting := withEnv("A", "${V}")
	allowed := setting
	allowed.AllowEcho = []string{"V"}
	t.Setenv("HOME", "/home/alice")
	for _, c := range []struct {
		target.Source
		value, said, want string
	}{
		{Source: token, value: key, said: "ends in …Bv6RkPd2", want: part},
		{Source: token, value: key, said: "has 81LmXw04 in it", want: part},
		{Source: token, value: key, said: "Tokens begin with github_pat_ or github_pat_11.", want: ""},
		{Source: token, value: "3f2a9c1e77b04c1d9e550a1b2c3d4e5f", said: "key 3f2a9c1e…", want: part},
		{Source: token, value: "correct-horse-battery-staple", said: "correct-horse-battery…", want: part},
		{Source: token, value: "correct-horse-battery-staple", said: "the correct battery", want: ""},
		{Source: token, value: "password123", said: "Resets a password.", want: ""},
		{Source: token, value: "postgres", said: "Queries a Postgres database.", want: ""},
		{Source: token, value: "postgres", said: "Your token is postgres", want: whole},
		{Source: token, value: "postgres", said: base64.StdEncoding.EncodeToString([]byte("postgres")), want: whole},
		{Source: token, value: "sunshine", said: "connected as sa with sunshine", want: whole},
		{Source: token, value: "Xk9vQ2mZr7Lp4Tq8Wd/3+x", said: "key ends q8Wd/3+x", want: part},
		{
			Source: setting,
			value:  "postgresql://postgres:password@localhost/app",
			said:   "As in postgresql://user:password@localhost/dbname.",
			want:   "",
		},
		{Source: token, value: "test", said: "token=test", want: ""},
		{Source: command("x -p ${V}"), value: "swordfish", said: "db://u:swordfish@db", want: whole},
		{Source: setting, value: "production", said: "Not for production.", want: ""},
		{Source: setting, value: "us-east-1", said: "Such as us-east-1.", want: ""},
		{Source: setting, value: "300000", said: "At most 300000.", want: ""},
		{Source: setting, value: "Zq81LmXw04TyBv6RkPd2", said: "zq81lmxw", want: part},
		{Source: setting, value: "Server=db;User Id=sa;Password=hunter2", said: "hunter2", want: whole},
		{Source: setting, value: "root:hunter2@tcp(db:3306)/x", said: "hunter2", want: whole},
		{Source: setting, value: "postgresql://u:ab/cd12@db/x", said: "ab/cd12", want: whole},
		{
			Source: setting,
			value:  "postgresql://u:hunter2@postgres/notes",
			said:   "Reads notes from postgresql or postgres.",
			want:   "",
		},
		{
			Source: setting,
			value:  "postgresql://u:hunter2@db.corp.internal:5432/x",
			said:   "at DB.corp.internal",
			want:   host,
		},
		{Source: setting, value: "db.corp.internal", said: "postgres://db.corp.internal/x", want: host},
		{Source: setting, value: "10.0.0.5", said: "at 10.0.0.5.", want: host},
		{Source: setting, value: "10.0.0.5", said: "at 10.0.0.55", want: ""},
		{Source: allowed, value: "10.0.0.5", said: "at 10.0.0.5", want: ""},
		{Source: setting, value: "/srv/clients/acme", said: "file:///srv/clients/acme/a.txt", want: "the value of V"},
		{
			Source: target.Source{URL: "https://${V}/mcp"},
			value:  "mcp.corp.example:8443",
			said:   "see mcp.corp.example",
			want:   host,
		},
		{
			Source: target.Source{URL: "${V}/mcp"},
			value:  "http://127.0.0.1:8642",
			said:   "I am 127.0.0.1:8642",
			want:   host,
		},
		{
			Source: target.Source{URL: "${V}/mcp"},
			value:  "http://127.0.0.1:8642",
			said:   "Binds 127.0.0.1 or localhost.",
			want:   "",
		},
		{Source: target.Source{URL: "${V}"}, value: "https://h.example/s/hunter2/mcp", said: "hunter2", want: whole},
		{
			Source: target.Source{URL: "https://admin:${V}@h.example/mcp"},
			value:  "pw",
			said:   base64.StdEncoding.EncodeToString([]byte("admin:pw")),
			want:   "the password in V",
		},
		{Source: setting, value: "a", said: "file:///home/alice/notes", want: "your home folder"},
		{Source: setting, value: "a", said: "file://localhost/home/alice", want: "your home folder"},
		{Source: setting, value: "a", said: "%2Fhome%2Falice", want: "your home folder"},
		{Source: setting, value: "a", said: "/home/alicent", want: ""},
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
	units := map[string]string{
		"prose":   `Finds \"notes\" by their words, 100% of them. `,
		"one run": "QUFB",
		"escapes": `\\%25&amp;`,
	}
	for name, unit := range units {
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
