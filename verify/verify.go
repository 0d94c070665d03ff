// Package verify checks what a registry publishes, offline.
//
//   - [Passport] checks a passport.json: a subject's signed receipts, and what they add up to.
//   - [State] checks what "passport show -o" saves: what a service declared at some past times.
//   - [Change] checks one file from a service's changes/ folder.
//   - [TrustPassport] checks a snapshot: the issuer's signed summary of a subject at one epoch
//     of its log, in a bundle.json or a passport.vc.jwt.
//   - [Proof] checks the arithmetic of a bare Merkle proof.
//   - [Outcome] checks what one agent signed about another subject.
//
// A [Client] reads those files from any static site. Nothing else here opens a file or a
// connection.
//
// # What is trusted
//
// Trust comes from the caller and never from the file that is checked. [Options] gives the
// issuer, its keys, and the root that anchors are checked against. Get the keys once, over a
// channel that you have reason to trust, and keep them. A passport carries the signed
// successions that lead from those keys to newer ones.
//
// # What a verdict means
//
// A valid passport shows that the issuer signed these receipts, that what the file displays
// follows from them, and, as far as its [Check] list says, that they are in the issuer's log
// and existed by some time. It cannot show that nothing came later, that the issuer shows
// everyone the same log, or that what the issuer signed is true. With [Options.WitnessPolicy], it
// does show that the log is the one that those witnesses saw.
//
// A claim that the options give no means to check makes the verdict [Unknown], never [Valid].
//
// # Where the rules are
//
// Each step in this package's source cites the rule that it applies. A citation such as
// "passport rule 3", "snapshot rule 6" or "keyring rule 2" is of the numbered list in the comment
// of that package, under internal/signed. Those comments, with the comments of receipt, merkle, anchor
// and witness, specify the formats. To read the source, begin at [Passport] or [TrustPassport].
package verify
