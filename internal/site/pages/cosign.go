package pages

import (
	"fmt"

	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/site/sitedata"
)

// A receiptLocation says where in passport.json a receipt is.
type receiptLocation struct {
	itemPath     string // the jq path of the item that holds the receipt and its proofs
	envelopePath string // the jq path of the receipt within that item
	proofs       passport.Proofs
}

func newestReceiptOf(p *passport.Passport) receiptLocation {
	lastOf := func(listPath string, list []passport.Evidence) receiptLocation {
		return receiptLocation{itemPath: listPath + "[-1]", envelopePath: ".receipt", proofs: list[len(list)-1].Proofs}
	}
	if p.Agent != nil {
		return lastOf(".agent.receipts", p.Agent.Receipts)
	}
	if p.Service != nil {
		return lastOf(".observations", p.Observations)
	}

	newestID := p.LogOrder[len(p.LogOrder)-1]
	for i, result := range p.Results {
		if string(result.ReceiptID) == newestID {
			itemPath := fmt.Sprintf(".results[%d]", i)
			return receiptLocation{itemPath: itemPath, envelopePath: ".connection_receipt", proofs: result.Proofs}
		}
	}
	return lastOf(".lifecycle_receipts", p.LifecycleReceipts)
}

// cosignCommands check a subject's newest receipt without this program.
func (r *Renderer) cosignCommands(slug string, newest receiptLocation) string {
	receipts := r.ledger.Standing(slug).Receipts
	keyID := receipts[len(receipts)-1].KeyID
	if newest.proofs.CheckpointAnchor != nil {
		keyID = newest.proofs.CheckpointAnchor.KeyID
	}

	s := r.newScript()
	keyFile := s.extractKey(keyID)
	s.download(passport.File(slug))
	s.linef(`jq '%s' passport.json > item.json`, newest.itemPath)
	if newest.proofs.Facts() == nil {
		s.cosignSignature(keyFile, newest)
	} else {
		s.cosignAnchor(keyFile, newest)
	}
	return s.String()
}

// p256Prefix is the base64 of what precedes x and y in a P-256 SubjectPublicKeyInfo (RFC 5480).
const p256Prefix = "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE"

// extractKey adds commands that write one key of the reader's own jwks.json as PEM, and returns
// the name of that file. The site's PEM file would verify whatever a site with swapped keys signed.
func (s *script) extractKey(keyID string) string {
	keyFile := keyID + ".from-jwks.pem"
	s.downloadOnce(sitedata.JWKSFile)
	s.linef(`{ echo '-----BEGIN PUBLIC KEY-----'`)
	s.linef(`  jq -r '(.keys[] | select(.kid == "%s")) // error("jwks.json lacks this key")`, keyID)
	s.linef(`    | "%s", .x + "=", .y + "="' jwks.json |`, p256Prefix)
	s.linef(`    tr _- /+ | while read -r part; do echo "$part" | base64 -d; done | base64`)
	s.linef(`  echo '-----END PUBLIC KEY-----'; } > %s`, keyFile)
	return keyFile
}

// cosignSignature adds commands that check the signature of a receipt that has no anchor.
func (s *script) cosignSignature(keyFile string, at receiptLocation) {
	s.linef(`jq -j '%s | (.detached_jws | split(".")[0]) + "." + (.payload | tojson)' item.json > signed.txt`, at.envelopePath)
	s.linef(`jq -j '%s.detached_jws | split(".")[2] + "=="' item.json | tr _- /+ > signature.txt`, at.envelopePath)
	s.linef(`cosign verify-blob --key %s \`, keyFile)
	s.linef(`  --signature signature.txt --insecure-ignore-tlog signed.txt`)
}

// cosignAnchor adds commands that check the Rekor entry of a receipt, or that of the checkpoint
// which dates the receipt.
func (s *script) cosignAnchor(keyFile string, at receiptLocation) {
	signedPath := at.envelopePath + ".payload"
	bundlePath := ".transparency_anchor.bundle"
	if at.proofs.CheckpointAnchor != nil {
		signedPath = ".checkpoint_anchor.checkpoint"
		bundlePath = ".checkpoint_anchor.anchor.bundle"
	}
	timestampFlag := ""
	if at.proofs.Facts().TimestampedAt != nil {
		timestampFlag = " --use-signed-timestamps"
	}

	s.linef(`jq -cj %s item.json > signed.txt`, signedPath)
	s.linef(`jq %s item.json > anchor.json`, bundlePath)
	rootFlag := s.downloadTrustedRoot()
	s.linef(`cosign verify-blob --key %s%s \`, keyFile, rootFlag)
	s.linef(`  --bundle anchor.json%s signed.txt`, timestampFlag)
}
