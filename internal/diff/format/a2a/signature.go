package a2a

import (
	"crypto"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"
	"github.com/gowebpki/jcs"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// So many signatures are tried, each with so many keys.
const maxSignatures, maxKeys = 4, 16

var algorithms = []jose.SignatureAlgorithm{jose.ES256, jose.ES384, jose.ES512, jose.EdDSA, jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512}

var errMismatch = errors.New("it does not fit the card and the key on its origin")

// verify returns nil for a card without signatures. A key on the card's own origin
// shows only that the card is that origin's.
func verify(card format.Object, signatures []any, revision string, fetch func(string) ([]byte, error)) (result *surface.Signature) {
	for _, signature := range signatures[:min(len(signatures), maxSignatures)] {
		switch key, err := signer(card, format.As[format.Object](signature), fetch); {
		case err == nil:
			return &surface.Signature{Status: "verified", Key: key}
		case errors.Is(err, errMismatch) && revision == "1.0":
			result = &surface.Signature{Status: "invalid", Reason: err.Error()}
		case errors.Is(err, errMismatch):
			result = &surface.Signature{Status: "unverified", Reason: err.Error() + ", but v0.3 does not say which bytes are signed"}
		case result == nil:
			result = &surface.Signature{Status: "unverified", Reason: err.Error()}
		}
	}
	return result
}

// signer returns the thumbprint of the key that made a signature.
func signer(card, signature format.Object, fetch func(string) ([]byte, error)) (string, error) {
	protected := format.As[string](signature["protected"])
	var header struct {
		KeyID  string `json:"kid"`
		KeySet string `json:"jku"`
	}
	raw, err1 := base64.RawURLEncoding.DecodeString(protected)
	jws, err2 := jose.ParseDetached(protected+".."+format.As[string](signature["signature"]), []byte{}, algorithms)
	if errors.Join(err1, err2, canon.Extract(raw, &header)) != nil {
		return "", errors.New("it is not a JWS with a public-key algorithm")
	} else if header.KeySet == "" {
		return "", errors.New("it does not say where its key is")
	}
	data, err := fetch(header.KeySet)
	if err != nil {
		return "", errors.New("its key was not read: " + err.Error())
	}
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	_ = canon.Extract(data, &set) // then it has no keys
	var keys []jose.JSONWebKey
	for _, raw := range set.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(raw) == nil && key.IsPublic() && (key.KeyID == header.KeyID || header.KeyID == "") && len(keys) < maxKeys {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		return "", errors.New("its key is not in the set that it names")
	}
	if key := fitting(jws, keys, card); key != nil {
		thumbprint, err := key.Thumbprint(crypto.SHA256)
		return base64.RawURLEncoding.EncodeToString(thumbprint), err
	}
	// The JavaScript SDK drops these from a card of its own type before it signs.
	rest := maps.Clone(card)
	if delete(rest, "securitySchemes"); len(rest) < len(card) && fitting(jws, keys, rest) != nil {
		return "", errors.New("it covers all of the card but its security schemes")
	}
	return "", errMismatch
}

// fitting returns the key that signed a card, or nil. The specification leaves out
// default values. Its Go SDK leaves out nothing, and others all that is empty.
func fitting(jws *jose.JSONWebSignature, keys []jose.JSONWebKey, card format.Object) *jose.JSONWebKey {
	plain := without(card, "", isDefault)
	for _, form := range []any{card, plain, without(card, "", isEmpty), without(plain, "", isEmpty)} {
		payload, err := jcs.Transform(canon.Encode(form))
		for i, key := range keys {
			if err == nil && jws.DetachedVerify(payload, key) == nil {
				return &keys[i]
			}
		}
	}
	return nil
}

func isEmpty(_, _ string, v any) bool {
	return v == nil || slices.Contains([]string{`""`, "[]", "{}"}, shallow(v))
}

// kept lists the members that stay in the signed form even at their default value: they are
// required, or tell "unset" from the default.
var kept = strings.Fields(`.name .description .version .supportedInterfaces .capabilities .defaultInputModes .defaultOutputModes .skills .documentationUrl .iconUrl
	skills.name skills.description skills.tags capabilities.streaming capabilities.pushNotifications capabilities.extendedAgentCard`)

func isDefault(parent, name string, v any) bool {
	if shallow(v) == "{}" { // an empty message is there, and an empty map is not
		return name == "securitySchemes" || name == "schemes"
	}
	return (v == false || isEmpty(parent, name, v)) && !slices.Contains(kept, parent+"."+name)
}

// shallow returns the JSON of an empty string, list or object, and else "".
func shallow(v any) string {
	list, isList := v.([]any)
	object, isObject := v.(format.Object)
	if v == "" || isList && len(list) == 0 || isObject && len(object) == 0 {
		return string(canon.Encode(v))
	}
	return ""
}

// without returns a copy that lacks some members. An item of a list has no name.
func without(v any, parent string, drop func(parent, name string, v any) bool) any {
	switch v := v.(type) {
	case format.Object:
		rest := format.Object{}
		for name, member := range v {
			if member = without(member, name, drop); !drop(parent, name, member) {
				rest[name] = member
			}
		}
		return rest
	case []any:
		rest := []any{}
		for _, item := range v {
			if item = without(item, parent, drop); !drop(parent, "", item) {
				rest = append(rest, item)
			}
		}
		return rest
	}
	return v
}
