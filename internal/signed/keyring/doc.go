// Package keyring holds an issuer's public keys and the rules of their life.
//
// A key is a pair: a P-256 key that signs receipts, snapshots and anchors, and an Ed25519 key that
// signs checkpoints. The pair's id, or kid, is the first 16 bytes of the P-256 key's RFC 7638
// SHA-256 thumbprint, in lower-case hex.
//
// # Formats
//
// In a key event, a key is its id and two JWKs (RFC 7517):
//
//	{"kid": …, "issuer_key": {"kty":"EC", …}, "checkpoint_key": {"kty":"OKP", …}}
//
// A registry's jwks.json is a JWK set with two members for every key that there has been, oldest
// first. The P-256 one has the kid. The Ed25519 one has the kid with "-checkpoint" added, and a
// verifier_key as c2sp.org/signed-note spells it. Both have the members of a [History]. A reader
// takes the history from the P-256 one, and refuses a kid that is not that of its key. Beside
// "keys", the set repeats the "heads_from" of the key event that made heads required, if there is one.
//
// # Rules
//
// A key's term is measured in leaves of the log, because whoever holds a key can claim any time.
// Package verify cites these rules by number.
//
//  1. One key is active at a time, and it vouches for whatever it signs. A key is never used twice.
//  2. A retired key vouches only for its final tree, which is the log as it stood at retirement.
//     A receipt under that key must be a leaf of the final tree, and a checkpoint under it must be
//     a head that the final tree extends.
//  3. Only a retired key can be revoked, and then it vouches for nothing. The one exception is a
//     receipt that only takes something back: a revocation of results or of an agent's key, or a
//     tombstone. That stays in force if it is in a checkpoint that a good key vouches for.
//  4. A reader brings pinned keys up to date by going through the key events in order. A key that
//     the reader holds by then must have signed each. An event is applied if its signer is
//     active in the reader's view, and is passed over otherwise, so the first succession wins. At
//     the end, no key whose rotation was applied may be revoked. The function receipt.Follow does
//     this.
//  5. A reader keeps the least heads_from that its pin or an applied event gives. A checkpoint of at
//     least that size must end in a head.
package keyring
