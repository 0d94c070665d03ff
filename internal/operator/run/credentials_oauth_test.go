package run

import (
	"testing"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

func TestEvidenceOfASignInMustFitTheSubject(t *testing.T) {
	client := target.OAuth{ClientID: "desk", ClientSecretEnv: "DESK_SECRET", AuthIssuer: "https://login.example"}
	type claim struct {
		*content.Subject
		*surface.Observation
	}
	tests := []struct {
		name     string
		change   func(claim)
		admitted bool
	}{
		{name: "a login", change: func(claim) {}, admitted: true},
		{name: "a client", change: func(c claim) { c.OAuth = client }, admitted: true},
		{name: "no consent", change: func(c claim) { c.PublishAuthenticated = false }},
		{name: "no login", change: func(c claim) { c.NoLogin = true }},
		{name: "a ready-made token", change: func(c claim) { c.TokenEnv = "TOKEN" }},
		{name: "scopes without credentials", change: func(c claim) { c.Observer.Authenticated = false }},
		{name: "unsorted scopes", change: func(c claim) { c.Observer.Scopes = []string{"b", "a"} }},
		{name: "a login that did not look", change: func(c claim) { c.Parts[0].Authorization = nil }},
		{name: "an unknown status", change: func(c claim) { c.Parts[0].Authorization.Metadata = "verified" }},
		{name: "issuers that were not read", change: func(c claim) { c.Parts[0].Authorization.Metadata = surface.MetadataAbsent }},
		{name: "too much", change: func(c claim) { c.Parts[0].Authorization.Issuers = make([]string, 6000) }},
		{name: "another issuer", change: func(c claim) {
			c.OAuth = client
			c.Parts[0].Authorization.Issuers = []string{"https://other.example"}
		}},
		{name: "a secret for a scope", change: func(c claim) {
			c.OAuth = client
			c.Observer.Scopes = []string{"Zr8kQw3Lp0Xv7Tn2"}
		}},
	}
	for _, test := range tests {
		subject := &content.Subject{PublishAuthenticated: true, Source: target.Source{URL: "https://notes.example/mcp"}}
		claimed, err := known.Protocols.Parse([]byte(`{"protocolVersion": "2025-11-25", "tools": []}`))
		if err != nil {
			t.Fatal(err)
		}
		claimed.Observer = surface.Observer{Authenticated: true, Scopes: []string{"read"}}
		claimed.Parts[0].Transport = "streamable-http"
		claimed.Parts[0].Authorization = &surface.Authorization{Metadata: surface.MetadataRead, Resource: subject.URL, Issuers: []string{client.AuthIssuer}}
		test.change(claim{Subject: subject, Observation: claimed})

		seen, err := known.Protocols.Rederive(claimed)
		if err == nil {
			err = observe.CheckForeign(seen, subject.Observable(), env.Of(map[string]string{"DESK_SECRET": "Zr8kQw3Lp0Xv7Tn2"}))
		}
		admitted := err == nil && (&task{Subject: subject}).mayHaveMade(seen)
		if admitted != test.admitted {
			t.Errorf("%s: admitted is %t (%v)", test.name, admitted, err)
		}
	}
}
