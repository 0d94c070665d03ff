package content

import (
	"errors"

	"github.com/passport/passport/internal/model/change"
)

// Alerts says whom a registry's workflow tells of its changes.
type Alerts struct {
	// Issues and Webhook are the lowest class that each destination is told of, or "" for none.
	Issues  change.Class `toml:"issues"`
	Webhook change.Class `toml:"webhook"`
	// AllowPrivate admits a destination on a private network.
	AllowPrivate bool `toml:"allow_private"`
}

// normalize gives each class its own name. It returns the first faulty key and its fault.
func (a *Alerts) normalize() (key string, err error) {
	if a.Issues != "" {
		a.Issues, err = change.ParseClass(string(a.Issues))
		if err != nil {
			return "issues", err
		}
	}
	if a.Webhook != "" {
		a.Webhook, err = change.ParseClass(string(a.Webhook))
		if err != nil {
			// The likeliest mistake is to give the address, which must not reach a job's log.
			return "webhook", errors.New(`want a class, such as "breaking"; the address belongs in the secret PASSPORT_WEBHOOK_URL`)
		}
	}
	return "", nil
}
