package target

import (
	"slices"
	"testing"
)

func withClient(change func(*Source)) Source {
	s := Source{URL: "https://notes.example/rpc"}
	s.OAuth = OAuth{ClientID: "${NOTES_ID}", ClientSecretEnv: "NOTES_SECRET", AuthIssuer: "https://login.example"}
	change(&s)
	return s
}

func TestClientCredentialsAreChecked(t *testing.T) {
	tests := []struct {
		key    string
		change func(*Source)
	}{
		{"", func(*Source) {}},
		{"client_id", func(s *Source) { s.ClientID = "" }},
		{"client_id", func(s *Source) { s.ClientID = "a\nb" }},
		{"client_id", func(s *Source) { s.TokenEnv = "TOKEN" }},
		{"client_id", func(s *Source) { s.Headers = map[string]string{"authorization": "${TOKEN}"} }},
		{"client_id", func(s *Source) { s.Type = "openapi" }},
		{"client_id", func(s *Source) { *s = Source{Package: "npm:notes", OAuth: s.OAuth} }},
		{"env", func(s *Source) { s.ClientID = "${PASSPORT_SIGNING_KEY}" }},
		{"client_secret_env", func(s *Source) { s.ClientSecretEnv = "" }},
		{"client_secret_env", func(s *Source) { s.ClientSecretEnv = "PASSPORT_SIGNING_KEY" }},
		{"client_key_env", func(s *Source) { s.ClientKeyEnv = "NOTES_KEY" }},
		{"client_key_env", func(s *Source) { s.OAuth = OAuth{ClientID: "a", ClientKeyEnv: "PASSPORT_SIGNING_KEY"} }},
		{"auth_issuer", func(s *Source) { s.AuthIssuer = "" }},
		{"auth_issuer", func(s *Source) { s.AuthIssuer = "https://a:b@login.example" }},
		{"auth_issuer", func(s *Source) { s.AuthIssuer = "https://login.example/${TENANT}" }},
		{"scopes", func(s *Source) { s.Scopes = []string{"read write"} }},
	}
	for i, test := range tests {
		s := withClient(test.change)
		if key, err := s.CheckPublic(); key != test.key {
			t.Errorf("case %d: the faulty key is %q (%v), want %q", i, key, err, test.key)
		}
	}
}

func TestClientCredentialsAreCredentials(t *testing.T) {
	s := withClient(func(*Source) {})
	if !s.HasCredentials() || s.HasHiddenSettings() || !slices.Equal(s.Variables(), []string{"NOTES_ID", "NOTES_SECRET"}) {
		t.Errorf("its variables are %q", s.Variables())
	}
	anonymous := s.Anonymous()
	if anonymous.HasCredentials() || anonymous.HasClient() || anonymous.Type != "mcp" {
		t.Errorf("without them it is %+v", anonymous)
	}
}
