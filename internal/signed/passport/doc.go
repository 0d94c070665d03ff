// Package passport is passport.json: a subject's standing, with the receipts and proofs that it
// rests on.
//
// Nothing signs the file as a whole. The generator and the verifier both call [Compose]. The
// verifier calls it on the evidence that it has checked and compares the result with the file, so
// no displayed member can escape being checked. The one exception is the notice, which is prose.
//
// # Format
//
// The file is the JSON of a [Passport]. It has the log's newest checkpoint, every key event, and
// the few receipts that the subject's standing rests on. Each receipt has its [Proofs] beside it.
// Where the receipts are depends on the subject's kind:
//
//	engine     results[].connection_receipt, and lifecycle_receipts[].receipt
//	service    observations[].receipt, and rounds[].receipt
//	agent      agent.receipts[].receipt
//	withdrawn  lifecycle_receipts[].receipt, which is the tombstone
//
// An engine's passport repeats one result at its top level, with that result's connection_receipt.
//
// # Verifying
//
// A verifier is given the issuer's URL, pinned keys and a trusted root for anchors. Package verify
// cites these rules by number. Packages receipt, keyring, merkle and anchor describe the parts.
//
//  1. The file is JSON of at most [MaxSize] bytes, with no repeated member. If its passport_version
//     and the types and versions of its receipts are all known, it has no unknown member. If one is
//     newer, rules 2 to 9 are applied to the members that are known. A failure is then invalid, and
//     otherwise the verdict is unknown.
//  2. The pinned keys are brought up to date by key_events (keyring rule 4).
//  3. If there is a checkpoint, it is of the issuer's log, and one of those keys signed it.
//  4. Each receipt is well formed, and one of those keys signed it. It names the expected issuer, as
//     each key event does, and the passport's subject, which is the expected one.
//  5. The key of each receipt, and that of the checkpoint, was entitled to sign it (keyring rules 1
//     to 3). Under a retired key, final_tree_hashes prove a receipt to be in the key's final tree.
//     A copy that was saved before the key retired lacks them, and needs the log's tiles.
//  6. If a receipt has an inclusion proof, that puts its leaf in the checkpoint's tree.
//  7. If a receipt has a transparency_anchor, that anchors its canonical payload under its own key.
//     If it has a checkpoint_anchor, that anchors a checkpoint of the issuer's log under the key
//     that it names, and its hashes put the receipt's leaf in that checkpoint.
//  8. A round is checked as a receipt is, except that it has no subject. Its list_inclusion proves
//     that it lists the observation that it confirms. It began no earlier than that observation, and
//     if it is sealed, it comes later in the log.
//  9. If the keys require a head at the checkpoint's size (keyring rule 5), the passport has one. The
//     key of the checkpoint signed it, it is the checkpoint's last leaf, and the passport's
//     key_events begin with those that it signs. If every receipt in
//     log_order is sealed, the head has the entry that they give; see package required. If its
//     rounds are sealed too, the passport is complete. Any other speaks only as of its own receipts.
//     This rule holds whatever passport_version the file claims.
//  10. log_order lists each of the subject's receipts once: the sealed ones by rising index, and then
//     the unsealed. Every other member is what the receipts give in that order, as described next.
//
// # What the receipts give
//
// A tombstone makes the subject WITHDRAWN, and leaves nothing else.
//
// An engine's manifest is the one whose hash its newest receipt records. Its results are the newest
// verification on each benchmark. A verification also displaces one of its market that had no
// benchmark. A result is REVOKED if a revocation follows it, else STALE if its manifest is not the
// newest, and else CURRENT. The top-level result is that of the manifest's first market: among that
// market's most current results, the one on the earliest benchmark.
//
// A service shows the outline of its newest observation, the inventory of the newest that has one,
// and the newest conclusive change. The inventory must have the hash that its receipt signs. A move
// leaves nothing of the earlier target but its address. If a bounded observation follows the
// inventory, the fingerprint is the newest such observation's. If a round confirms the newest observation,
// then inspectedAt is the round's first time and the comparison is "unchanged". A round that confirms
// the inventory's observation gives inventoryObservedAt, unless it began after the newest observation.
//
// An agent shows its newest registration, less every key that a receipt revokes.
//
// Under a revoked issuer key a result has no tier or labels, and a registration has no owner or
// keys. Such a result or observation leaves the passport once a good key signs a later one.
package passport
