// The shapes of the files that the verifier reads, and of the values that its modules share.
// This file has only types, so no page loads it.
//
// A type says what a genuine file holds. Nothing checks a file's shape in advance: reading a
// member that is missing throws, and Report.run reports that as a malformed file.

/** @import { KeyRing } from "./keys.js" */
/** @import { Policy } from "./policy.js" */
/** @import { Report } from "./report.js" */

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/**
 * Parsed JSON whose members are compared or hashed, and so need no types of their own.
 * @typedef {Record<string, any>} JSONObject
 */

/**
 * Why a file is not valid.
 * @typedef {"AGGREGATE_MISMATCH" | "BAD_ANCHOR" | "BAD_CHECKPOINT" | "BAD_PROOF" | "BAD_SIGNATURE"
 *   | "BAD_COSIGNATURE"
 *   | "COMMITMENT_MISMATCH" | "CREDENTIAL_MISMATCH" | "DISPLAY_MISMATCH" | "EMBEDDED_KEY" | "FORKED_LOG"
 *   | "INCONSISTENT" | "INPUT_TOO_LARGE" | "KEY_REVOKED" | "MALFORMED" | "OUTSIDE_KEY_TERM"
 *   | "PAYLOAD_MISMATCH" | "RECEIPT_LEFT_OUT" | "SHORTENED_LOG" | "UNKNOWN_KEY" | "UNKNOWN_POLICY"
 *   | "UNSUPPORTED_ALGORITHM" | "UNSUPPORTED_VERSION" | "WRONG_ISSUER" | "WRONG_PURPOSE"
 *   | "WRONG_SUBJECT" | "PAGE_DIFFERS"} FailureCode
 */

/**
 * Why a check could be neither passed nor failed.
 * @typedef {"EPOCH_REQUIRED" | "NO_BUNDLE" | "NO_CHECKPOINT" | "NO_PASSPORT" | "NOT_A_PASSPORT" | "NOT_LOADED"
 *   | "NOT_WITNESSED"
 *   | "OLDER_COPY" | "OLDER_FILE" | "RETIREMENT_UNPROVEN" | "ROOT_NOT_ESTABLISHED" | "SUCCESSION_UNPROVEN"
 *   | "UNKNOWN_LOG" | "UNPROVEN_CHECKPOINT" | "UNPROVEN_GROWTH" | "UNSUPPORTED_BROWSER"
 *   | "UNSUPPORTED_VERSION" | "PAGE_NOT_COMPARED"} QuestionCode
 */

/**
 * What a valid file does not show.
 * @typedef {"KEY_RETIRED" | "NOT_ANCHORED" | "PARTIAL_COVERAGE"} WarningCode
 */

/** @typedef {"CURRENT" | "STALE" | "REVOKED" | "WITHDRAWN" | "OBSERVED" | "REGISTERED"} Lifecycle */

// What the reader trusts.

/**
 * Everything that a file is checked against. None of it comes from the file.
 * @typedef {object} Trust
 * @property {string} issuer
 * @property {string} jwks The text of the issuer's jwks.json.
 * @property {string} [subject] The slug that the file must be about.
 * @property {{events: Envelope[], size: number}} [site] The site's key events, and the log size that they cover.
 * @property {Policy} [witnesses] Whose cosignatures the reader requires.
 * @property {() => Promise<TrustedRoot>} readRoot
 * @property {ReadTile} [readTile]
 */

/** @typedef {{report: Report, ring: KeyRing, trust: Trust}} Context */

/**
 * Returns a file from under a site's log/. Tiles are checked, so it need not be trustworthy.
 * @typedef {(path: string) => Promise<Bytes>} ReadTile
 */

// Keys, receipts and the log.

/** @typedef {{kty: string, crv: string, x: string, y?: string}} JWK */

/**
 * @typedef {object} IssuerKey
 * @property {string} kid
 * @property {JWK} signingKey The P-256 key that signs receipts, snapshots and anchors.
 * @property {JWK} checkpointKey The Ed25519 key that signs checkpoints.
 * @property {"active" | "retired" | "revoked"} status
 * @property {string} [createdAt]
 * @property {string} [retiredAt]
 * @property {Head} [finalTree] The log as it was when the key retired.
 */

/**
 * The size of a Merkle tree, and its root hash in base64.
 * @typedef {{size: number, root: string}} Head
 */

/**
 * A tree, and the trusted key that signed it.
 * @typedef {{head: Head, key: IssuerKey}} Checkpoint
 */

/**
 * A receipt as a file has it.
 * @typedef {{payload: JSONObject, detached_jws: string}} Envelope
 */

/**
 * @typedef {object} Receipt
 * @property {string} id The hash of `text`.
 * @property {string} kid
 * @property {string} type
 * @property {string} subject It is empty for a key event, a round or a head.
 * @property {boolean} isKnown It is false if a later release wrote the body.
 * @property {JSONObject} payload
 * @property {string} text The payload in canonical form, which is what was signed.
 * @property {string} jws
 */

// A passport.json.

/**
 * A receipt with its proofs. An engine's result has `connection_receipt` in place of `receipt`.
 * @typedef {object} Evidence
 * @property {string} receipt_id
 * @property {Envelope} [receipt]
 * @property {Envelope} connection_receipt
 * @property {string} proof_status
 * @property {{index: number, hashes: string[], final_tree_hashes?: string[]} | null} inclusion
 * @property {Anchor | null} transparency_anchor
 * @property {CheckpointAnchor | null} checkpoint_anchor
 */

/** @typedef {{receipt: Receipt, evidence: Evidence}} CheckedReceipt */

/** @typedef {{index: number, hashes: string[]}} Proof */

/**
 * A round, with the proof that it lists one of the passport's observations.
 * @typedef {Evidence & {confirms: string, list_inclusion: Proof}} Confirmation
 */

/**
 * The last leaf of the checkpoint's tree. `entry` is null while one of the subject's receipts is not sealed.
 * @typedef {{receipt_id: string, receipt: Envelope, inclusion: Proof, entry: Proof | null}} LogHead
 */

/**
 * All that is signed in a passport, once each signature holds.
 * @typedef {object} PassportEvidence
 * @property {Receipt[]} keyEvents
 * @property {Checkpoint} [checkpoint]
 * @property {CheckedReceipt[]} receipts They are the subject's own.
 * @property {CheckedReceipt[]} rounds
 */

/**
 * What the rest of a passport is derived from.
 * @typedef {object} DisplayEvidence
 * @property {Receipt[]} receipts They are in the log's order.
 * @property {CheckedReceipt[]} rounds
 * @property {KeyRing} ring
 * @property {boolean} isComplete
 */

// Anchors.

/**
 * A Sigstore bundle, with the facts that a file states about it.
 * @typedef {object} Anchor
 * @property {string} provider
 * @property {string | null} uuid
 * @property {number} log_index
 * @property {string} integrated_at It is null for Rekor v2.
 * @property {string | null} timestamped_at
 * @property {string} payload_sha256
 * @property {string} transparency_log_url
 * @property {{messageSignature: MessageSignature, verificationMaterial: {tlogEntries: RekorEntry[]}}} bundle
 */

/** @typedef {{signature: string, messageDigest: {digest: string}}} MessageSignature */

/**
 * @typedef {object} RekorEntry
 * @property {string} canonicalizedBody
 * @property {{version: string}} kindVersion
 * @property {{keyId: string}} logId
 * @property {string} [logIndex]
 * @property {string} [integratedTime]
 * @property {{logIndex?: string, hashes?: string[], checkpoint: {envelope: string}}} inclusionProof
 * @property {{signedEntryTimestamp: string}} inclusionPromise
 */

/**
 * An anchored checkpoint, with the hashes that tie a receipt or an epoch to it.
 * @typedef {{checkpoint: string, kid: string, hashes: string[], anchor: Anchor}} CheckpointAnchor
 */

/** @typedef {{tlogs?: RekorLog[]}} TrustedRoot */

/**
 * @typedef {object} RekorLog
 * @property {string} baseUrl
 * @property {{keyId: string}} logId
 * @property {{rawBytes: string, validFor: {start: string, end?: string}}} publicKey
 */

// Snapshots.

/**
 * A bundle.json. A bare credential or JWS is treated as a bundle with only that member.
 * @typedef {object} Bundle
 * @property {Snapshot} [snapshot]
 * @property {string} [jws]
 * @property {string} [credential]
 * @property {Envelope[]} [keyEvents]
 * @property {string[]} [finalTreeProof]
 * @property {CheckpointAnchor} [anchor]
 */

/**
 * @typedef {object} Snapshot
 * @property {string} context
 * @property {number} snapshotVersion
 * @property {string} passportVersion
 * @property {string} snapshotId
 * @property {string} agentPublicId The slug, of any kind of subject.
 * @property {string} issuer
 * @property {string} keyId
 * @property {string} issuedAt
 * @property {Policies} policyVersions
 * @property {{epochId: number, treeSize: number, merkleRoot: string, checkpoint: string}} epoch
 * @property {JSONObject} passport
 * @property {{receipts: ListedReceipt[], coverage: Coverage}} evidence
 * @property {JSONObject} reputation
 * @property {{proofs: ProvenOutcome[], coverage: Coverage}} reputationProofs
 * @property {JSONObject} networkValue
 * @property {string} passportHash
 * @property {string} reputationRoot
 * @property {string} evidenceRoot
 * @property {string} snapshotHash
 */

/** @typedef {{reputation: string, networkValue: string}} Policies */

/** @typedef {{included: number, total: number, complete: boolean}} Coverage */

/**
 * @typedef {object} MerkleProof
 * @property {string} receiptId
 * @property {string} subject
 * @property {number} leafIndex
 * @property {number} treeSize
 * @property {string} merkleRoot
 * @property {string[]} hashes
 */

/**
 * A receipt that a snapshot names and proves, but does not carry.
 * @typedef {object} ListedReceipt
 * @property {string} receiptType
 * @property {string} observedAt
 * @property {string} keyId
 * @property {boolean} signedByRevokedKey
 * @property {MerkleProof} merkleProof
 */

/** @typedef {{receipt: Envelope, delta: number, domainDelta: number, merkleProof: MerkleProof}} ProvenOutcome */

// What a valid file says.

/**
 * What a file says of its subject, in a form that lets two files be compared.
 * @typedef {object} Standing
 * @property {string} subject
 * @property {Lifecycle} lifecycle
 * @property {string} words The state, as the subject's page puts it.
 * @property {JSONObject} [latest] The newest observation in a service's passport.
 * @property {JSONObject} [reputation] The scores in a snapshot.
 * @property {{type: string, at: string, index?: number}[]} receipts Oldest first. An unsealed one has no index.
 * @property {string} state It is the same in two files that agree.
 * @property {string} [inspectedAt] When a service was last observed, which may have been in a round.
 * @property {string} [movedAt] When a service was first observed at its present address, if it had another.
 * @property {number} treeSize
 * @property {boolean} isComplete It is false for a passport that may leave out a later receipt.
 * @property {boolean} isPassport It is false for a snapshot.
 * @property {EngineResults} [engine]
 */

/**
 * @typedef {object} EngineResults
 * @property {string[]} lines Each result in words, with a leading rejection first.
 * @property {string} [words] The state that heads the engine's page. Only a passport says which that is.
 * @property {string} [rejection] The words that head the report, if a current rejection leads.
 */

export {};
