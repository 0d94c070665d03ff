package contain_test

import (
	"fmt"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

func TestUnread(t *testing.T) {
	a := string(canon.Encode(contain.Unread("a")))
	b := string(canon.Encode(contain.Unread("b")))
	defined := func(kind string) string {
		return fmt.Sprintf(`{"allOf":[%s],"$defs":{"a":{"$id":%q,"type":%q}}}`, a, contain.Unread("a")["$ref"], kind)
	}
	for _, c := range []struct {
		sub, super string
		answer     contain.Answer
		reason     change.Reason
	}{
		{`{"items":` + a + `,"maxItems":1}`, `{"items":` + a + `}`, contain.None, ""},
		{`{"items":` + a + `}`, `{"items":` + b + `}`, contain.Unknown, change.ReasonRemoteRefNotResolved},
		// A server cannot hide a change behind such a URL.
		{defined("string"), defined("number"), contain.Found, ""},
	} {
		r := contain.NewChecker(contain.Budget).Counterexample(decode(t, c.sub), decode(t, c.super))
		if r.Answer != c.answer || r.Reason != c.reason {
			t.Errorf("%s in %s: got %+v", c.sub, c.super, r)
		}
	}
}
