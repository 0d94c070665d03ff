package verify_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/passportvectors"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/verify"
)

func vectorOptions(t *testing.T) verify.Options {
	keys, err := verify.ParseKeys(passportvectors.Read(t, "jwks.json"))
	if err != nil {
		t.Fatal(err)
	}
	return verify.Options{Issuer: passportvectors.Load(t).Issuer, Keys: keys}
}

func verifyVector(t *testing.T, file string, opts verify.Options) *verify.Result {
	t.Helper()
	result, err := verify.Passport(passportvectors.Read(t, file), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestPassportVectors(t *testing.T) {
	for _, vector := range passportvectors.Load(t).Vectors {
		t.Run(vector.File, func(t *testing.T) {
			opts := vectorOptions(t)
			result := verifyVector(t, vector.File, opts)
			if result.Verdict != vector.Verdict {
				t.Fatalf("got %s: %+v", result.Verdict, result.Checks)
			}
			if vector.Failed != "" && result.Check(vector.Failed).Status != verify.Failed {
				t.Errorf("the %s check did not fail: %+v", vector.Failed, result.Checks)
			}
			if !result.Valid {
				return
			}

			passed := result.Check(verify.CheckComplete).Status == verify.Passed
			if passed != vector.Complete || result.Claims.Complete != vector.Complete {
				t.Errorf("got %+v, and complete is %v", result.Check(verify.CheckComplete), result.Claims.Complete)
			}
			opts.RequireComplete = true
			if verifyVector(t, vector.File, opts).Valid != vector.Complete {
				t.Error("RequireComplete does not follow the complete check")
			}
		})
	}
}

func TestAnExtensionIsListedAsNotChecked(t *testing.T) {
	check := verifyVector(t, "extension.json", vectorOptions(t)).Check(verify.CheckExtensions)
	if check.Status != verify.NotChecked || !strings.Contains(check.Detail, `"example"`) {
		t.Errorf("got %+v", check)
	}
}

func TestClaimsAreAsOfTheNewestRound(t *testing.T) {
	claims := verifyVector(t, "confirmed.json", vectorOptions(t)).Claims
	if !claims.AsOf.Equal(testreg.Day(1)) || claims.Service.Comparison != "unchanged" {
		t.Errorf("got %+v as of %v", claims.Service, claims.AsOf)
	}
}
