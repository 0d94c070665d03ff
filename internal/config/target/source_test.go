package target_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/target"
)

func TestLiteralSecretsAreRefusedWithoutBeingRepeated(t *testing.T) {
	for _, s := range []target.Source{
		{URL: "https://h.example/?SECRET"}, {URL: "https://h.example/?a=${A}&b=SECRET"}, {URL: "https://u:SECRET@h.example/"},
		{URL: "https://h.example/", Headers: map[string]string{"Authorization": "Bearer SECRET"}},
		{URL: "https://h.example/", TokenEnv: "SECRET value"}, {URL: "https://h.example/${PASSPORT_SIGNING_KEY}"},
		{Command: []string{"x", "--token", "SECRET"}}, {Command: []string{"x"}, Env: map[string]string{"API_KEY": "SECRET"}},
	} {
		_, err := s.CheckPublic()
		label, _ := json.Marshal(s.Target())
		if err == nil || strings.Contains(err.Error()+string(label), "SECRET") {
			t.Errorf("%+v gave %v, and is called %s", s, err, label)
		}
	}
}
