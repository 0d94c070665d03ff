// Package receipt is the signed record that everything else is made of.
//
// # Format
//
// A receipt is a JSON object with two members:
//
//	{"payload": {…}, "detached_jws": "HEADER..SIGNATURE"}
//
// The JSON is read strictly: names match by exact case, and an unknown or repeated name is refused.
// The canonical payload is the payload in RFC 8785 form, however the file spells it.
//
// The JWS is unencoded and detached (RFC 7797). HEADER is the base64url of exactly these members, in
// any order, where the kid is 32 lower-case hex digits:
//
//	{"alg":"ES256","b64":false,"crit":["b64"],"kid":…}
//
// SIGNATURE is the base64url of an ES256 signature: r and then s, of 32 bytes each. It signs HEADER
// as it is written, a full stop, and the canonical payload. Neither part has padding or spare bits.
//
// A receipt's id is the SHA-256 of its canonical payload, in lower-case hex. The signature takes no
// part in the id: anyone can turn one ECDSA signature into a second, and one claim must not have
// two names.
//
// # Payloads
//
// Every payload has the members of a [Header]. Its receipt_type says which others it has:
//
//	registry_creation      Creation            the log's first leaf, signed by the key that it names
//	key_rotation           Succession          signed by the key that retires
//	key_recovery           Succession          signed by the new key, because the old one is lost
//	key_revocation         KeyRevocation       a retired key may be in other hands
//	log_upgrade            Upgrade             a log of format 1 requires heads from now on
//	observation_round      Round               one run saw no change in some services
//	log_head               LogHead             the last leaf of an epoch
//	engine_manifest        ManifestChange      an engine declares a new manifest
//	engine_verification    Verification        an engine was examined on one market
//	interface_observation  Observation         a service was observed
//	agent_registration     Registration        an agent's profile and keys
//	agent_key_revocation   AgentKeyRevocation  one key of an agent is ended
//	outcome                Outcome             what an agent signed about the subject
//	outcome_annulment      Annulment           an outcome stops counting
//	revocation             Revocation          the subject's results are taken back
//	tombstone              Tombstone           the subject is withdrawn
//
// The first five are key events. They have no subject, and neither has a round or a head. Evidence
// that is too large for a receipt, such as a manifest or an inventory, is an object: canonical JSON,
// which the receipt names by its SHA-256.
//
// # Growth
//
// A receipt's envelope is its JWS, its [Header] and its leaf. Those have one form for ever, so a
// reader checks them whatever the type and version, and a failure there is always invalid. A body
// that the reader does not know is a [Newer]. Under a good envelope it makes the verdict unknown.
//
// # Verifying
//
// [Envelope.Open] checks the form of the payload and of the JWS, and [Receipt.Verify] checks the
// signature under the key that the kid names. A good signature says only who made a claim. Package
// keyring has the rules for whether that key was entitled to make it, and package merkle has those
// for the receipt's place in the log.
package receipt
