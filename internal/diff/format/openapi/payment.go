package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// paymentMember is the extension in which an operation declares how it is paid for.
const paymentMember = "x-payment-info"

// maxPaymentBytes bounds all declarations of payment together, with their references followed.
const maxPaymentBytes = 8 << 20

// pointsIntoExtension matches a reference to a place where operations may share a declaration.
var pointsIntoExtension = regexp.MustCompile(`^#/(components/)?x-`)

// summarizePayments replaces each declaration of payment with a summary that has no prices. If a
// declaration refers to an extension, that is emptied, since the prices would otherwise stay there.
func (d *document) summarizePayments() error {
	var holders []object
	eachObject(d.root, func(o object) {
		_, declaresPayment := o[paymentMember]
		isSchema := o["type"] != nil
		if declaresPayment && !isSchema {
			holders = append(holders, o)
		}
	})

	// All declarations are read before any is replaced, since one may refer to another.
	summaries := make([]object, len(holders))
	var sharedDeclarations []object
	size := 0
	for i, holder := range holders {
		declaration := d.resolve(holder[paymentMember])
		size += len(canon.Encode(declaration))
		if size > maxPaymentBytes {
			return fmt.Errorf("%w: its payments expand to more than %d MiB", text.ErrTooLarge, maxPaymentBytes>>20)
		}
		summaries[i] = summarizePayment(declaration)

		ref, _ := referenceOf(format.As[object](holder[paymentMember]))
		if pointsIntoExtension.MatchString(ref) {
			sharedDeclarations = append(sharedDeclarations, format.As[object](d.target(ref)))
		}
	}

	for i, holder := range holders {
		holder[paymentMember] = summaries[i]
	}
	for _, declaration := range sharedDeclarations {
		clear(declaration)
	}
	return nil
}

// An offer is one way to pay. A term that is not declared is "".
type offer struct {
	method      string
	intent      string
	currency    string
	pricingMode string
}

func (o offer) asObject() object {
	terms := object{"method": o.method, "intent": o.intent, "currency": o.currency, "pricingMode": o.pricingMode}
	maps.DeleteFunc(terms, func(_ string, value any) bool { return value == "" })
	return terms
}

// summarizePayment returns {"offers": [{method, intent, currency, pricingMode}]}. Prices are left
// out, and so is the prose that may hold them. A declaration of an unknown shape has no offers.
func summarizePayment(declaration object) object {
	offers := []any{}
	for _, o := range slices.Concat(paymentSchemeOffers(declaration), x402Offers(declaration)) {
		if o.method != "" {
			offers = append(offers, o.asObject())
		}
	}
	schematree.Sort(offers)
	return object{"offers": slices.CompactFunc(offers, reflect.DeepEqual)}
}

// paymentSchemeOffers reads a declaration of the Payment scheme, which is one offer or has a list of
// them. An amount of null there means that the price varies.
func paymentSchemeOffers(declaration object) []offer {
	var offers []offer
	for _, item := range append([]any{declaration}, format.As[[]any](declaration["offers"])...) {
		terms := format.As[object](item)
		o := offer{
			method:   format.As[string](terms["method"]),
			intent:   format.As[string](terms["intent"]),
			currency: format.As[string](terms["currency"]),
		}
		amount, statesAmount := terms["amount"]
		switch {
		case amount != nil:
			o.pricingMode = "fixed"
		case statesAmount:
			o.pricingMode = "dynamic"
		}
		offers = append(offers, o)
	}
	return offers
}

// x402Offers reads a declaration as the tools of x402 write it. That has one price and a list of
// protocols, each of which is a name or an object of the form {NAME: TERMS}.
func x402Offers(declaration object) []offer {
	price := format.As[object](declaration["price"])
	pricingMode := cmp.Or(format.As[string](price["mode"]), format.As[string](declaration["pricingMode"]))
	currency := cmp.Or(format.As[string](price["currency"]), format.As[string](declaration["currency"]))

	var offers []offer
	for _, protocol := range format.As[[]any](declaration["protocols"]) {
		if name, ok := protocol.(string); ok {
			offers = append(offers, offer{method: name, currency: currency, pricingMode: pricingMode})
		}
		for name, value := range format.As[object](protocol) {
			terms := format.As[object](value)
			offers = append(offers, offer{
				method:      cmp.Or(format.As[string](terms["method"]), name),
				intent:      format.As[string](terms["intent"]),
				currency:    cmp.Or(format.As[string](terms["currency"]), currency),
				pricingMode: pricingMode,
			})
		}
	}
	return offers
}

// comparePayment calls a change breaking only if an operation newly declares both an offer and the
// 402 response that asks for payment, and if it was read whole both times.
func comparePayment(d format.Diff, old, current object, bothComplete bool) {
	before := change.Member(old, paymentMember)
	after := change.Member(current, paymentMember)
	_, had402 := schematree.At(old, "responses", "402")
	_, has402 := schematree.At(current, "responses", "402")
	_, hasOffer := schematree.At(after.V, "offers", "0")

	wasPaid := before.Present && had402
	isPaid := hasOffer && has402
	switch {
	case isPaid && !wasPaid && bothComplete:
		d.Add(change.CodeOpenAPIOperationNowRequiresPayment, change.Breaking, change.ReasonPaymentDeclaredWith402Response,
			"it now declares that it must be paid for").At(paymentMember).Show(before, after)
	case !before.Equal(after):
		d.Add(change.CodeOpenAPIPaymentDeclarationChanged, change.Indeterminate, change.ReasonDeclarationChanged,
			"what it declares of payment changed").At(paymentMember).Show(before, after)
	}
}
