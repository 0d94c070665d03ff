// Package anchor checks, offline, that an outside log has seen some bytes.
//
// An anchor shows that the bytes existed by some time. It does not show that nothing else was
// anchored too, so it cannot rule out a fork. Package rekor makes anchors.
//
// # Format
//
// An anchor is a Sigstore bundle (v0.3) with one Rekor hashedrekord entry, and usually an RFC 3161
// token. The anchored bytes, or artifact, are a receipt's canonical payload, or a checkpoint's three
// lines without signatures. The bundle's signature is not the receipt's JWS. It is a separate ECDSA
// signature of the artifact, with SHA-256 and in DER, by the issuer's P-256 key.
//
// # Verifying
//
// A verifier is given the artifact, the issuer's key and a trusted [Root]. It takes none of them
// from the bundle.
//
//  1. The bundle names a public key, and has exactly one log entry, with its inclusion proof.
//  2. The bundle's message digest is the SHA-256 of the artifact, and the entry is a hashedrekord.
//  3. The root lists the entry's log. If it does not, the anchor is neither good nor bad.
//  4. The key signed the artifact, and the entry records that digest, signature and key. The
//     inclusion proof leads to a checkpoint that the log signed. In Rekor v2, the entry's index is
//     the one that is proven.
//  5. Every time is signed. A Rekor v1 entry needs its signed entry timestamp. Rekor v2 signs no
//     time, so there a token is required. A token is over the bundle's signature. If all else holds
//     but the root does not list the token's authority, the anchor is neither good nor bad.
//
// The result is the anchor's [Facts]. With the key as PEM, cosign checks an anchor too:
//
//	cosign verify-blob --key key.pub --trusted-root root.json --use-signed-timestamps \
//		--bundle bundle.json payload.json
package anchor
