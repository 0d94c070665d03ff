package privatekey

import (
	"crypto/x509"
	"encoding/pem"
)

// pemType is the label of a PKCS #8 block (RFC 7468, section 10).
const pemType = "PRIVATE KEY"

// encodePEM returns a comment, followed by one block for each key.
func encodePEM(comment string, keys ...any) ([]byte, error) {
	file := []byte(comment)
	for _, key := range keys {
		der, err := x509.MarshalPKCS8PrivateKey(key)
		if err != nil {
			return nil, err
		}
		file = append(file, pem.EncodeToMemory(&pem.Block{Type: pemType, Bytes: der})...)
	}
	return file, nil
}

// decodePEM returns the private key in the first block of data, and the text after that block. The
// key is nil if there is no block, or if the block holds something else.
func decodePEM(data []byte) (key any, rest []byte) {
	block, rest := pem.Decode(data)
	if block == nil || block.Type != pemType {
		return nil, rest
	}
	key, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	if err != nil {
		return nil, rest
	}
	return key, rest
}
