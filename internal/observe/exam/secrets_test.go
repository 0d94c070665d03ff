package exam_test

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/observe/mcp"
)

func TestAnEngineCannotGetItsSecretsRecorded(t *testing.T) {
	t.Setenv("HOME", "/home/alice")
	const token = "Zq81LmXw04TyBv6RkPd2"
	e := &example.Engine{Slug: "alpha", Name: "Alpha", Version: "1.0.0", Markets: "US"}
	m, err := engine.ParseManifest([]byte(e.Manifest(false)))
	if err != nil {
		t.Fatal(err)
	}
	u, _ := url.Parse("https://ops:pw@engines.corp.internal/model/engine/hunter2/mcp?key=k9Xw2mQ7")
	for said, want := range map[string]string{
		"1.0.0":                           "",
		"engine.analyze":                  "",
		strings.ToUpper(token):            "its token",
		token[10:]:                        "a part of the secret in its token",
		hex.EncodeToString([]byte(token)): "its token",
		base64.StdEncoding.EncodeToString([]byte("ops:pw")): "the password in its endpoint",
		"ENGINES.corp.internal":                             "the host in its endpoint",
		"%68unter2":                                         "the secret in its endpoint",
		"K9XW2MQ7":                                          "the secret in its endpoint",
		"1.0.0+/home/alice/engine":                          "your home folder",
	} {
		for _, evidence := range []*exam.Evidence{
			{Result: &engine.Result{ObservedEngineVersion: canon.Optional(said)}},
			{Result: new(engine.Result), Tools: []string{"a", said}},
		} {
			err := evidence.CheckEchoes(mcp.Endpoint{URL: u, Token: token}, m)
			namesOnlyTheSource := err != nil && strings.Contains(err.Error(), want) && !strings.Contains(err.Error(), said)
			if (err == nil) != (want == "") || err != nil && !namesOnlyTheSource {
				t.Errorf("%s gave %v, want %q", said, err, want)
			}
		}
	}
}
