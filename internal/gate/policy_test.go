package gate

import "testing"

func TestAPolicyNamesOnlyCodesThatExist(t *testing.T) {
	for code, exists := range map[string]bool{
		"CAPABILITY_REMOVED": true,
		"A2A_MODES_CHANGED":  true,
		"PATTERN_RELAXED":    true,
		"CAPABILITY_REMOVE":  false,
	} {
		p := Policy{FailOn: "never", Rules: []Rule{{Match: Match{Code: code}, FailOn: "breaking"}}}
		if _, err := p.check(); (err == nil) != exists {
			t.Errorf("%s: %v", code, err)
		}
	}
}
