package schemadiff

import (
	"encoding/json"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
)

// describe returns the reason of an edit to a constraint, and the same in words. Where the edit itself
// does not show whether the schema became tighter, the caller says what the verdict implies.
func (e *edit) describe(tighter bool) (change.Reason, string) {
	switch {
	case e.isOverlap:
		return change.ReasonAlternativesRestricted, "a value now fits two alternatives, of which it may fit only one"
	case e.name != "":
		return e.describeProperty()
	}

	raised, lowered := boundReasons(e.keyword)
	reason := lowered
	if raised == "" {
		reason = e.constraintReason(tighter)
	} else if e.raisesBound(tighter) {
		reason = raised
	}
	if words := replacementWords[e.keyword]; words != "" && e.narrows && e.widens {
		return reason, words
	}
	return reason, strings.ToLower(strings.ReplaceAll(string(reason), "_", " "))
}

// replacementWords describe an edit that both takes values away and adds some.
var replacementWords = map[string]string{
	"enum":   "some allowed values were replaced",
	"const":  "some allowed values were replaced",
	"format": "a format was replaced",
	"type":   "a type was replaced",
	"anyOf":  "some alternatives were replaced",
	"oneOf":  "some alternatives were replaced",
}

func (e *edit) describeProperty() (change.Reason, string) {
	switch {
	case e.removesProperty && !e.cameOrWent:
		return change.ReasonPropertyRemoved, "a property was removed"
	case e.keyword == "properties":
		return change.ReasonOptionalPropertyAdded, "a property was added"
	case e.before.Present && e.cameOrWent:
		return change.ReasonRequiredPropertyRemoved, "a required property was removed"
	case e.before.Present:
		return change.ReasonRequiredPropertyRemoved, "a property is no longer required"
	case e.hasDefault:
		return change.ReasonRequiredPropertyWithDefaultAdded, "a property is now required, though it has a default"
	case e.cameOrWent && !e.removesProperty:
		return change.ReasonRequiredPropertyAdded, "a required property was added"
	}
	return change.ReasonRequiredPropertyAdded, "a property is now required"
}

func (e *edit) constraintReason(tighter bool) change.Reason {
	if e.narrows != e.widens {
		tighter = e.narrows
	}
	keyword := e.keyword
	if path := e.holder.path; keyword == "" && len(path) >= 2 && path[len(path)-2] == "properties" {
		keyword = "properties"
	}
	restricted, relaxed := constraintReasons(keyword)
	if tighter {
		return restricted
	}
	return relaxed
}

// raisesBound reports whether an edit raises a bound. An absent bound is infinitely far out.
func (e *edit) raisesBound(tighter bool) bool {
	before := canon.Rat(string(as[json.Number](e.before.V)))
	after := canon.Rat(string(as[json.Number](e.after.V)))
	if before != nil && after != nil && before.Cmp(after) != 0 {
		return after.Cmp(before) > 0
	}
	if e.narrows != e.widens {
		tighter = e.narrows
	}
	isLowerBound := strings.HasPrefix(e.keyword, "min") || e.keyword == "exclusiveMinimum"
	return isLowerBound == tighter
}

// boundReasons returns the reasons for a keyword that is a bound, and empty ones for any other.
func boundReasons(keyword string) (raised, lowered change.Reason) {
	switch keyword {
	case "minimum", "exclusiveMinimum":
		return change.ReasonLowerBoundRaised, change.ReasonLowerBoundLowered
	case "maximum", "exclusiveMaximum":
		return change.ReasonUpperBoundRaised, change.ReasonUpperBoundLowered
	case "minLength":
		return change.ReasonMinLengthRaised, change.ReasonMinLengthLowered
	case "maxLength":
		return change.ReasonMaxLengthRaised, change.ReasonMaxLengthLowered
	case "minItems":
		return change.ReasonMinItemsRaised, change.ReasonMinItemsLowered
	case "maxItems":
		return change.ReasonMaxItemsRaised, change.ReasonMaxItemsLowered
	case "minProperties":
		return change.ReasonMinPropertiesRaised, change.ReasonMinPropertiesLowered
	case "maxProperties":
		return change.ReasonMaxPropertiesRaised, change.ReasonMaxPropertiesLowered
	case "minContains":
		return change.ReasonMinContainsRaised, change.ReasonMinContainsLowered
	case "maxContains":
		return change.ReasonMaxContainsRaised, change.ReasonMaxContainsLowered
	default:
		return "", ""
	}
}

// constraintReasons returns the reasons for a keyword that is no bound.
func constraintReasons(keyword string) (restricted, relaxed change.Reason) {
	switch keyword {
	case "enum", "const":
		return change.ReasonEnumNarrowed, change.ReasonEnumWidened
	case "type", "nullable":
		return change.ReasonTypeSetRestricted, change.ReasonTypeSetRelaxed
	case "additionalProperties", "unevaluatedProperties":
		return change.ReasonAdditionalPropertiesRestricted, change.ReasonAdditionalPropertiesRelaxed
	case "properties":
		return change.ReasonPropertySchemaRestricted, change.ReasonPropertySchemaRelaxed
	case "patternProperties":
		return change.ReasonPatternPropertiesRestricted, change.ReasonPatternPropertiesRelaxed
	case "propertyNames":
		return change.ReasonPropertyNamesRestricted, change.ReasonPropertyNamesRelaxed
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains":
		return change.ReasonArrayItemsRestricted, change.ReasonArrayItemsRelaxed
	case "pattern":
		return change.ReasonPatternRestricted, change.ReasonPatternRelaxed
	case "format":
		return change.ReasonFormatRestricted, change.ReasonFormatRelaxed
	case "multipleOf":
		return change.ReasonMultipleOfRestricted, change.ReasonMultipleOfRelaxed
	case "uniqueItems":
		return change.ReasonUniqueItemsRestricted, change.ReasonUniqueItemsRelaxed
	case "dependencies", "dependentRequired", "dependentSchemas":
		return change.ReasonDependenciesRestricted, change.ReasonDependenciesRelaxed
	case "anyOf", "oneOf":
		return change.ReasonAlternativesRestricted, change.ReasonAlternativesRelaxed
	default:
		return change.ReasonSchemaRestricted, change.ReasonSchemaRelaxed
	}
}

// undecidedWords has, in words, each reason for which package contain answers that it does not know.
var undecidedWords = map[change.Reason]string{
	change.ReasonUnsupportedSchemaDialect:   "it is in a dialect that this release does not know",
	change.ReasonSchemaDialectUnstated:      "the verdict depends on a dialect that it does not name",
	change.ReasonUnsupportedSchemaKeyword:   "it uses a pattern or a dynamic reference that cannot be analysed",
	change.ReasonRemoteRefNotResolved:       "the verdict depends on a remote reference, which is never fetched",
	change.ReasonLocalRefInvalid:            "the verdict depends on a reference to nothing",
	change.ReasonSchemaInvalid:              "the part that decides is not a valid schema",
	change.ReasonSchemaAnalysisLimitReached: "comparing it takes more than its budget",
	change.ReasonNoProofOrExample:           "neither a proof nor an example was found",
	change.ReasonReferenceLoop:              "it refers to itself in a loop that defines nothing",
	change.ReasonTakenByOpenAlternative:     "some values fit only an alternative that does not declare their members",
	change.ReasonFormatMayBeAsserted:        "it breaks only where a validator asserts formats",
}

// Doubt puts into words why a change of a schema is undecided. It returns any other reason as it is.
func Doubt(reason change.Reason) string {
	if words, ok := undecidedWords[reason]; ok {
		return words
	}
	return string(reason)
}
