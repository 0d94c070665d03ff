package passport

import (
	"encoding/json"

	"github.com/passport/passport/internal/base/canon"
)

// StoredComparison returns the canonical bytes of the comparison in the file of a change. It takes them from
// the file's own text, so that their hash does not depend on how this release would write a comparison.
func StoredComparison(file []byte) ([]byte, error) {
	var members map[string]json.RawMessage
	if err := canon.Unmarshal(file, &members); err != nil {
		return nil, err
	}
	for _, name := range []string{"receipt_id", "previous_change", "receipt"} {
		delete(members, name)
	}
	return canon.MarshalExact(members)
}
