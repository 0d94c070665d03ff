// Package witness checks a checkpoint's cosignatures against a policy.
//
// A witness is a server that remembers the newest checkpoint of a log, and cosigns another only if it
// extends that one (c2sp.org/tlog-witness). A cosignature is one more signature line under the
// checkpoint (c2sp.org/tlog-cosignature). A policy names some witnesses, and says how many of them must
// have cosigned (c2sp.org/tlog-policy):
//
//	witness a witness-a.example+1f2e3d4c+BASE64 https://witness-a.example
//	witness b witness-b.example+5b6a7988+BASE64
//	group either any a b
//	quorum either
//
// # Rules
//
//  1. A line that has the name and the key id of a listed key must verify under that key. If it does not,
//     the checkpoint is invalid. All other lines are ignored.
//  2. A group is met if at least its threshold of members are. A witness is met if it has a line.
//  3. If the policy lists logs, one of them must have a line too. That only narrows what is accepted: a
//     registry's keys come from its key set, never from a policy.
//  4. A checkpoint that does not meet the quorum is unknown, and not invalid. A witness may be down.
//  5. Witnesses vouch only for what is under the checkpoint, so a receipt that is not sealed is unknown.
package witness
