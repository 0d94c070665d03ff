package snapshot

import (
	"bytes"
	"slices"

	"github.com/passport/passport/internal/base/canon"
)

// CredentialOf returns the canonical W3C credential that holds a snapshot, given the snapshot's own
// canonical bytes too. Terms beyond the base context fall to its vocabulary for issuers, so there
// is no further context to fetch.
func CredentialOf(s *Snapshot, canonical []byte) ([]byte, error) {
	claims := map[string]any{
		"@context": []string{
			"https://www.w3.org/ns/credentials/v2",
			"https://www.w3.org/ns/credentials/undefined-terms/v2",
		},
		"type":      []string{"VerifiableCredential", "TrustPassportCredential"},
		"id":        s.Issuer + "/" + File(s.Subject, s.ID),
		"issuer":    s.Issuer,
		"validFrom": s.IssuedAt,
		"credentialSubject": map[string]any{
			"id":       s.Issuer + "/" + subjectDir(s.Subject),
			"snapshot": nil,
		},
	}
	if s.Version >= 2 {
		// VC-JOSE requires this claim where the issuer is a URL and the kid is not one.
		claims["iss"] = s.Issuer
	}
	frame, err := canon.Marshal(claims)
	if err != nil {
		return nil, err
	}

	// The snapshot takes the place of the null, which saves writing it again. Inside a string the
	// quotes would be escaped, so this text can only be the member.
	before, after, _ := bytes.Cut(frame, []byte(`"snapshot":null`))
	return slices.Concat(before, []byte(`"snapshot":`), canonical, after), nil
}
