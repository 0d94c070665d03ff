// Package snapshot is a trust passport: all that the log says of one subject at one epoch, small
// enough to sign and hand over.
//
// A snapshot is a function of its [Issue], of its subject's receipts below its epoch's tree size,
// and of which issuer keys were revoked by then. So a registry stores only a [Record], with the
// issue and two signatures, and every reader derives the rest. That function is frozen for each
// [Version]: any change to its bytes would void the stored signatures. This package therefore uses
// neither package standing nor package passport, whose rules may change.
//
// # Format
//
// A snapshot is the JSON of [Snapshot] in RFC 8785 form, of at most [MaxSize] bytes. Its id is the
// first 32 hex digits of the SHA-256 of the canonical array [issuer, issue, root], where the issue
// is an [Issue] and the root is the epoch's [Root]. It makes four commitments, each the SHA-256 of
// canonical bytes, in hex:
//
//	passportHash    passport
//	reputationRoot  {reputation, reputationProofs}
//	evidenceRoot    {evidence, networkValue}
//	snapshotHash    every other member, those three included
//
// The epoch's Merkle root is a fifth hash, and none of them stands in for another. Each list has a
// coverage, {included, total, complete}, that says how much of the list is there.
//
// The issuer signs a snapshot twice, each time as a compact ES256 JWS (RFC 7515). One signs the
// snapshot itself, and the other signs the W3C credential that [CredentialOf] puts around it. Their
// headers have these members and no others:
//
//	{"alg":"ES256","kid":…,"purpose":"passport-trust-snapshot"}
//	{"alg":"ES256","kid":…,"purpose":"passport-trust-credential","typ":"vc+jwt","cty":"vc"}
//
// Version 2 differs from version 1 in two ways. Its credential has the claim "iss". And if the subject
// has more outcomes than a snapshot can hold, it holds only the proofs of those in its own epoch.
//
// A [Bundle] holds the snapshot, both signatures, and the key events and proofs that came later.
//
// # Verifying
//
// A verifier is given the issuer's URL, pinned keys and a trusted root for anchors. Package verify
// cites these rules by number.
//
//  1. The file is a bundle or one of the two JWSs, of at most [MaxInputSize] bytes. It has no
//     unknown or repeated member, and brings no key of its own.
//  2. The pinned keys are brought up to date by keyEvents (keyring rule 4).
//  3. One of those keys signed the JWS, with ES256 and for its purpose. The snapshot that a bundle
//     shows is the payload of its jws.
//  4. The payload is a snapshot of a known version, with every member, in canonical form. A later
//     version under a good signature is neither valid nor invalid.
//  5. It names the expected issuer and subject, and policies that the verifier knows.
//  6. The key is not revoked, and issuedAt lies within its term. If the key has retired, its final
//     tree extends the epoch, as finalTreeProof or the log's tiles show (keyring rule 2).
//  7. The four commitments hold, keyId names the signing key, and the members that repeat each
//     other agree; see [Snapshot.Disagreement].
//  8. The credential is signed by the same key, and is exactly the one that the snapshot gives.
//  9. The epoch's checkpoint is of the issuer's log, has the epoch's size and root, and is signed by
//     the same key.
//  10. Each [MerkleProof] is about the subject and leads to the epoch's root. Each outcome has the
//     issuer's signature and its signer's. Nothing that counts rests on a revoked key (keyring
//     rule 3).
//  11. The outcomes are in the log's order, none is counted twice, and each has deltas that the
//     policy could give. If all are at hand, from the snapshot or from each [Page], they give
//     exactly those deltas, the reputation and the network value. Package reputation has the
//     policies.
//  12. If there is an anchor, its checkpoint is of the issuer's log and extends the epoch, its
//     Sigstore bundle verifies, and the facts beside that bundle are the ones that it proves.
//
// These rules do not show that the issuer left no outcome out, or that the passport in brief
// follows from the receipts. An audit shows both, by deriving the snapshot from the whole log.
package snapshot
