package keys_test

import (
	"testing"

	"github.com/passport/passport/internal/operator/keys"
)

func TestAPrefixMustNameOneKey(t *testing.T) {
	ids := []string{"aaaaaaaa11", "aaaaaaaa22", "bbbbbbbb11", "bbbbbbbb11"}
	tests := map[string]string{
		"aaaaaaaa1":  "aaaaaaaa11",
		"aaaaaaaa22": "aaaaaaaa22",
		"bbbbbbbb":   "bbbbbbbb11",
		"aaaaaaaa":   "",
		"bbbbbbb":    "",
		"cccccccc":   "",
		"":           "",
	}
	for prefix, want := range tests {
		id, found := keys.FindID(ids, prefix)
		if found != (want != "") || found && id != want {
			t.Errorf("%q: got %q and %t, want %q", prefix, id, found, want)
		}
	}
}
