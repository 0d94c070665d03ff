// Package merkle is the arithmetic of the registry's log: an RFC 6962 tree over receipts, its
// checkpoints and its tiles. It takes and returns values, and leaves the hashing to package tlog.
//
// # The tree
//
// A leaf is 64 bytes: a receipt's id, and then the SHA-256 of the receipt's subject, or of the empty
// string if it has none. Leaves are numbered from 0, and are hashed as in RFC 6962, section 2.1:
//
//	leaf hash = SHA-256(0x00 || leaf)
//	node hash = SHA-256(0x01 || left || right)
//
// The left subtree has the largest power of two that is less than the number of leaves. A [Head] is
// a tree's size and root hash. An inclusion proof (section 2.1.1) shows that a head has a leaf at an
// index, and a consistency proof (section 2.1.2) shows that a head extends an older one. Each is a
// list of hashes in the RFC's order. JSON shows these hashes in standard base64.
//
// # Checkpoints
//
// A checkpoint is a head as a signed note (c2sp.org/tlog-checkpoint and c2sp.org/signed-note), with
// no extension lines:
//
//	registry.example
//	5
//	nND/nri/U0xuHUrYSy0HtMeal2vzD9V4k/BO79C+QeI=
//
//	— registry.example SIGNATURE
//
// The first three lines are the origin, the size in decimal and the root hash. The origin is the
// issuer's URL without its scheme, and is also the name of the key. SIGNATURE is the base64 of the
// key's four-byte id and its Ed25519 signature of those three lines, each with its newline.
// A verifier accepts only that one spelling of a head, and ignores the signatures of other keys.
//
// # Tiles
//
// A site serves the tree under log/ as c2sp.org/tlog-tiles files. Nothing signs a tile: a
// [TileSource] checks the hashes that it reads against a head.
package merkle
