package openapi

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

const paymentKey = "x-payment-info"

// maxPayments bounds them all together, in bytes, with their references followed.
const maxPayments = 8 << 20

var intoExtension = regexp.MustCompile(`^#/(components/)?x-`)

// summarizePayments leaves only a summary of each payment, and empties an extension
// that one refers to. All are read before any is replaced, since one may refer to another.
func (d *document) summarizePayments() error {
	var sites []object
	eachObject(d.root, func(o object) {
		if _, declared := o[paymentKey]; declared && o["type"] == nil {
			sites = append(sites, o)
		}
	})
	summaries, shared, size := make([]object, len(sites)), map[string]object{}, 0
	for i, o := range sites {
		info := d.resolve(o[paymentKey])
		if size += len(canon.Encode(info)); size > maxPayments {
			return fmt.Errorf("%w: its payments expand to more than %d MiB", text.ErrTooLarge, maxPayments>>20)
		}
		summaries[i] = summarize(info)
		if ref, _ := reference(format.As[object](o[paymentKey])); intoExtension.MatchString(ref) {
			shared[ref] = format.As[object](d.target(ref))
		}
	}
	for i, o := range sites {
		o[paymentKey] = summaries[i]
	}
	for _, info := range shared {
		clear(info)
	}
	return nil
}

// summarize returns {"offers": [{method, intent, currency, pricingMode}]}, with what
// is declared of each. Prices, and the prose that may hold them, are left out. A
// shape that is not known has no offers.
func summarize(info object) object {
	offers := []any{}
	add := func(method, intent, currency, mode any) {
		offer := object{}
		for name, v := range map[string]any{"method": method, "intent": intent, "currency": currency, "pricingMode": mode} {
			if s := format.As[string](v); s != "" {
				offer[name] = s
			}
		}
		if offer["method"] != nil {
			offers = append(offers, offer)
		}
	}
	// The Payment scheme has one offer, or a list of them.
	for _, item := range append([]any{info}, format.As[[]any](info["offers"])...) {
		offer := format.As[object](item)
		var mode string
		if amount, stated := offer["amount"]; amount != nil {
			mode = "fixed"
		} else if stated {
			mode = "dynamic"
		}
		add(offer["method"], offer["intent"], offer["currency"], mode)
	}
	// The tools of x402 have protocols, by name or as objects, with one price.
	price := format.As[object](info["price"])
	either := func(a, b any) string { return cmp.Or(format.As[string](a), format.As[string](b)) }
	mode, currency := either(price["mode"], info["pricingMode"]), either(price["currency"], info["currency"])
	for _, protocol := range format.As[[]any](info["protocols"]) {
		add(protocol, nil, currency, mode)
		for name, v := range format.As[object](protocol) {
			terms := format.As[object](v)
			add(either(terms["method"], name), terms["intent"], either(terms["currency"], currency), mode)
		}
	}
	schematree.Sort(offers)
	return object{"offers": slices.CompactFunc(offers, reflect.DeepEqual)}
}

// payment is breaking only if the operation, read whole both times, also declares
// the response that asks for it.
func payment(d format.Diff, old, current object, complete bool) {
	before, after := change.Member(old, paymentKey), change.Member(current, paymentKey)
	_, refuses := schematree.At(current, "responses", "402")
	_, refused := schematree.At(old, "responses", "402")
	_, offered := schematree.At(after.V, "offers", "0")
	switch {
	case (!before.Present || !refused) && offered && refuses && complete:
		d.Add(change.CodeOpenAPIOperationNowRequiresPayment, change.Breaking, change.ReasonPaymentDeclaredWith402Response, "it now declares that it must be paid for").At(paymentKey).Show(before, after)
	case !before.Equal(after):
		d.Add(change.CodeOpenAPIPaymentDeclarationChanged, change.Indeterminate, change.ReasonDeclarationChanged, "what it declares of payment changed").At(paymentKey).Show(before, after)
	}
}
