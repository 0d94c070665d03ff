package schemadiff

import (
	"encoding/json"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// describe returns the reason of an edit to a constraint, and the same in words. For many keywords
// the two sides do not show whether the schema became tighter, so the caller says what the verdict
// implies.
func (e edit) describe(tighter bool) (change.Reason, string) {
	switch {
	case e.isRequiredName() && e.after.Present:
		if _, hasDefault := schematree.At(e.parent, "properties", e.entryName, "default"); hasDefault {
			return change.ReasonRequiredPropertyWithDefaultAdded, "a property is now required, though it has a default"
		}
		return change.ReasonRequiredPropertyAdded, "a property is now required"
	case e.isRequiredName():
		return change.ReasonRequiredPropertyRemoved, "a property is no longer required"
	case e.isProperty() && e.after.Present:
		return change.ReasonOptionalPropertyAdded, "a property was added"
	case e.isProperty():
		return change.ReasonPropertyRemoved, "a property was removed"
	}
	reason := e.keywordReason(tighter)
	return reason, strings.ToLower(strings.ReplaceAll(string(reason), "_", " "))
}

// keywordReason returns the reason of an edit that is named after its keyword.
func (e edit) keywordReason(tighter bool) change.Reason {
	raised, lowered := boundReasons(e.keyword)
	if raised != "" {
		if e.raisesBound() {
			return raised
		}
		return lowered
	}

	if e.before.Present != e.after.Present && presenceShowsDirection(e.keyword) {
		// As a schema, true allows everything. As the value of "uniqueItems", it restricts.
		tighter = e.after.Present && (e.after.V != true || e.keyword == "uniqueItems")
	}
	restricted, relaxed := constraintReasons(e.keyword)
	if tighter {
		return restricted
	}
	return relaxed
}

// presenceShowsDirection reports whether a keyword is called restricted when it comes and relaxed
// when it goes, whatever the verdict is. The exceptions are the keywords that often stand in for
// one another, and those with no reason of their own.
func presenceShowsDirection(keyword string) bool {
	switch keyword {
	case "type", "enum", "const", "anyOf", "oneOf":
		return false
	}
	restricted, _ := constraintReasons(keyword)
	return restricted != change.ReasonSchemaRestricted
}

// raisesBound reports whether an edit raises a bound. An absent bound is infinitely far out.
func (e edit) raisesBound() bool {
	before, wasNumber := e.before.V.(json.Number)
	after, isNumber := e.after.V.(json.Number)
	if wasNumber && isNumber {
		oldBound := canon.Rat(string(before))
		newBound := canon.Rat(string(after))
		if oldBound != nil && newBound != nil {
			return newBound.Cmp(oldBound) > 0
		}
	}
	isLowerBound := strings.HasPrefix(e.keyword, "min") || e.keyword == "exclusiveMinimum"
	if isLowerBound {
		return e.after.Present
	}
	return !e.after.Present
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
	case "type":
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
	change.ReasonFormatMayBeAsserted:        "it breaks only where a validator asserts formats",
}

// Doubt puts into words why a change of a schema is undecided. It returns any other reason as it is.
func Doubt(reason change.Reason) string {
	if words, ok := undecidedWords[reason]; ok {
		return words
	}
	return string(reason)
}
