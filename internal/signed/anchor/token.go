package anchor

import (
	"bytes"

	"github.com/digitorus/pkcs7"
	"github.com/digitorus/timestamp"
	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/verify"
)

// timeOptions requires every time that the anchor has to be signed (rule 5).
func (a *parsedAnchor) timeOptions() []verify.VerifierOption {
	var options []verify.VerifierOption
	if a.isRekorV1 {
		options = append(options, verify.WithIntegratedTimestamps(1))
	}
	if len(a.tokens) > 0 || !a.isRekorV1 {
		options = append(options, verify.WithSignedTimestamps(1))
	}
	return options
}

// timeOptionsWithoutToken requires only the time that the log itself signs, if it signs one.
func (a *parsedAnchor) timeOptionsWithoutToken() []verify.VerifierOption {
	if a.isRekorV1 {
		return []verify.VerifierOption{verify.WithIntegratedTimestamps(1)}
	}
	return []verify.VerifierOption{verify.WithNoObserverTimestamps()}
}

// hasOnlyUnlistedTokens reports whether the anchor has a token, and each of its tokens is a well-formed
// one over the bundle's signature, from an authority that the root does not list.
func (r *Root) hasOnlyUnlistedTokens(anchor *parsedAnchor) bool {
	signature := anchor.bundle.GetMessageSignature().GetSignature()
	for _, response := range anchor.tokens {
		token, err := timestamp.ParseResponse(response)
		if err != nil || !isOver(token, signature) || r.mayListSignerOf(token) {
			return false
		}
	}
	return len(anchor.tokens) > 0
}

func isOver(token *timestamp.Timestamp, message []byte) bool {
	if !token.HashAlgorithm.Available() {
		return false
	}
	hash := token.HashAlgorithm.New()
	hash.Write(message)
	return bytes.Equal(hash.Sum(nil), token.HashedMessage)
}

// mayListSignerOf is false only if a token clearly names a signer that the root does not list. A token
// names its signer by the issuer and the serial number of a certificate (RFC 5652, section 5.3).
func (r *Root) mayListSignerOf(token *timestamp.Timestamp) bool {
	signed, err := pkcs7.Parse(token.RawToken)
	if err != nil || len(signed.Signers) != 1 {
		return true
	}
	signer := signed.Signers[0].IssuerAndSerialNumber
	for _, listed := range r.material.TimestampingAuthorities() {
		authority, ok := listed.(*root.SigstoreTimestampingAuthority)
		if !ok || authority.Leaf == nil {
			return true
		}
		sameIssuer := bytes.Equal(authority.Leaf.RawIssuer, signer.IssuerName.FullBytes)
		if sameIssuer && authority.Leaf.SerialNumber.Cmp(signer.SerialNumber) == 0 {
			return true
		}
	}
	return false
}
