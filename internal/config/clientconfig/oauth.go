package clientconfig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// A Login is what a config says about how a person signs in to a server. Its texts may name our variables.
type Login struct {
	ClientID     string
	ClientSecret string
	Scopes       []string
	RedirectURI  string
	// Issuer only chooses among those that the server names. A config cannot say where a secret goes.
	Issuer string
	// Off is set if the client never signs in to the server.
	Off bool
}

// loginMembers returns an entry's settings for signing in, by their paths. They stay in the entry, so that
// they are pinned.
func (e *entry) loginMembers() object {
	members := object{}
	for key, value := range e.settings {
		inner, isObject := value.(object)
		switch {
		case kindOf(key) != loginSetting:
		case isObject:
			for name, value := range inner {
				members[key+"."+name] = value
			}
		default:
			members[key] = value
		}
	}
	return members
}

// login reads the settings for signing in under each name that some client uses, and notes any other.
func (x *expander) login() Login {
	var login Login
	callbackPort := ""
	members := x.entry.loginMembers()
	for _, path := range slices.Sorted(maps.Keys(members)) {
		value := members[path]
		written, isText := value.(string)
		_, isList := value.([]any)
		_, isSwitch := value.(bool)
		isOneOf := func(paths string) bool { return slices.Contains(strings.Fields(paths), path) }
		switch {
		case value == nil:
		case isSwitch && isOneOf("oauth oauth.enabled auth"):
			login.Off = value == false
		case isText && isOneOf("oauth.clientId oauth.client_id auth.CLIENT_ID"):
			login.ClientID = x.expand(written)
		case isText && isOneOf("oauth.clientSecret oauth.client_secret auth.CLIENT_SECRET"):
			login.ClientSecret = x.expand(written)
		case (isText || isList) && isOneOf("scopes oauth.scopes oauth.scope auth.scopes"):
			login.Scopes = scopesOf(value)
		case isText && isOneOf("oauth.redirectUri oauth.redirect_uri oauth.callback_url"):
			login.RedirectURI = x.expand(written)
		case isOneOf("oauth.callbackPort oauth.callback_port"):
			callbackPort = fmt.Sprint(value)
		case isText && isOneOf("oauth.issuer"):
			login.Issuer = written
		case path == "authProviderType" && written == "dynamic_discovery", path == "auth" && written == "oauth":
		default:
			x.entry.notef("its %s is not used when signing in", text.Quote(path))
		}
	}
	if callbackPort != "" {
		// Claude Code's users register the name, and those of Codex the address.
		host := "localhost"
		if members["oauth.callback_port"] != nil {
			host = "127.0.0.1"
		}
		login.RedirectURI = cmp.Or(login.RedirectURI, "http://"+host+":"+callbackPort+"/callback")
	}
	return login
}

// scopesOf reads a list of scopes, or a text that has several.
func scopesOf(value any) []string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var scopes []string
	for _, item := range items {
		scopes = append(scopes, strings.Fields(fmt.Sprint(item))...)
	}
	return scopes
}
