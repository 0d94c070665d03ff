package change

import "slices"

// This file is the table of every name that a comparison can hold. The names are stored in
// signed receipts and written in policies, so none is ever respelt or taken out. A new name
// needs a constant and a place in the list of its type, and a test fails if it has only one.

// A Code names the rule that reported a change.
type Code string

// A Reason says what a rule found. One reason may serve several rules.
type Reason string

// A NoteCode names a remark on a comparison as a whole.
type NoteCode string

// An EntityKind says what kind of thing changed.
type EntityKind string

// IsKnownName reports whether name is a [Code], a [Reason] or a [NoteCode] of this release.
func IsKnownName(name string) bool {
	return slices.Contains(Codes, Code(name)) ||
		slices.Contains(Reasons, Reason(name)) ||
		slices.Contains(NoteCodes, NoteCode(name))
}

// The codes of changes.
const (
	// Capabilities, and what a server says of itself.
	CodeCapabilityAdded                  Code = "CAPABILITY_ADDED"
	CodeCapabilityRemoved                Code = "CAPABILITY_REMOVED"
	CodeCapabilityDescriptionChanged     Code = "CAPABILITY_DESCRIPTION_CHANGED"
	CodeCapabilityAnnotationsChanged     Code = "CAPABILITY_ANNOTATIONS_CHANGED"
	CodeCapabilityMetadataChanged        Code = "CAPABILITY_METADATA_CHANGED"
	CodeInventoryStatusChanged           Code = "INVENTORY_STATUS_CHANGED"
	CodeInventoryComparisonIndeterminate Code = "INVENTORY_COMPARISON_INDETERMINATE"
	CodeIdentityAssertionChanged         Code = "IDENTITY_ASSERTION_CHANGED"
	CodeServerCapabilitiesChanged        Code = "SERVER_CAPABILITIES_CHANGED"
	CodeServerInstructionsChanged        Code = "SERVER_INSTRUCTIONS_CHANGED"
	CodeProtocolVersionChanged           Code = "PROTOCOL_VERSION_CHANGED"
	CodeUnclassifiedSemanticChange       Code = "UNCLASSIFIED_SEMANTIC_CHANGE"

	// Who is let in.
	CodeAccessNowRequiresAuth          Code = "ACCESS_NOW_REQUIRES_AUTH"
	CodeAccessNowForbidden             Code = "ACCESS_NOW_FORBIDDEN"
	CodeAccessNowRequiresPayment       Code = "ACCESS_NOW_REQUIRES_PAYMENT"
	CodeAccessBecamePubliclyObservable Code = "ACCESS_BECAME_PUBLICLY_OBSERVABLE"
	CodeSecurityRequirementsChanged    Code = "SECURITY_REQUIREMENTS_CHANGED"
	CodeSecuritySchemeChanged          Code = "SECURITY_SCHEME_CHANGED"
	CodeAuthorizationIssuersChanged    Code = "AUTHORIZATION_ISSUERS_CHANGED"
	CodeAuthorizationScopesChanged     Code = "AUTHORIZATION_SCOPES_CHANGED"
	CodeAuthorizationMetadataChanged   Code = "AUTHORIZATION_METADATA_CHANGED"

	// Endpoints and documents that come, go or cannot be read.
	CodeEndpointAdded             Code = "ENDPOINT_ADDED"
	CodeEndpointRemoved           Code = "ENDPOINT_REMOVED"
	CodeEndpointNotLocked         Code = "ENDPOINT_NOT_LOCKED"
	CodeLaunchChanged             Code = "LAUNCH_CHANGED"
	CodeReleaseChanged            Code = "RELEASE_CHANGED"
	CodeNotSeenByRegistry         Code = "NOT_SEEN_BY_REGISTRY"
	CodeToolForbidden             Code = "TOOL_FORBIDDEN"
	CodeEndpointObservationFailed Code = "ENDPOINT_OBSERVATION_FAILED"
	CodeProtocolSurfaceAdded      Code = "PROTOCOL_SURFACE_ADDED"
	CodeProtocolSurfaceRemoved    Code = "PROTOCOL_SURFACE_REMOVED"
	CodeProtocolObservationFailed Code = "PROTOCOL_OBSERVATION_FAILED"
	CodeDeclarationAdded          Code = "DECLARATION_ADDED"
	CodeDeclarationRemoved        Code = "DECLARATION_REMOVED"
	CodeDeclarationMoved          Code = "DECLARATION_MOVED"
	CodeDeclarationChanged        Code = "DECLARATION_CHANGED"
	CodeDocumentStatusChanged     Code = "DOCUMENT_STATUS_CHANGED"
	CodeConsistencyFindingChanged Code = "CONSISTENCY_FINDING_CHANGED"

	// MCP.
	CodeMCPAppDeclarationChanged   Code = "MCP_APP_DECLARATION_CHANGED"
	CodeMCPPromptArgumentsChanged  Code = "MCP_PROMPT_ARGUMENTS_CHANGED"
	CodeMCPServerCardRemoteChanged Code = "MCP_SERVER_CARD_REMOTE_CHANGED"
	CodeMCPToolInputSchemaChanged  Code = "MCP_TOOL_INPUT_SCHEMA_CHANGED"
	CodeMCPToolOutputSchemaChanged Code = "MCP_TOOL_OUTPUT_SCHEMA_CHANGED"

	// OpenAPI.
	CodeOpenAPIDocumentChanged             Code = "OPENAPI_DOCUMENT_CHANGED"
	CodeOpenAPIOperationAdded              Code = "OPENAPI_OPERATION_ADDED"
	CodeOpenAPIOperationNowRequiresPayment Code = "OPENAPI_OPERATION_NOW_REQUIRES_PAYMENT"
	CodeOpenAPIOperationRemoved            Code = "OPENAPI_OPERATION_REMOVED"
	CodeOpenAPIParameterSchemaChanged      Code = "OPENAPI_PARAMETER_SCHEMA_CHANGED"
	CodeOpenAPIPaymentDeclarationChanged   Code = "OPENAPI_PAYMENT_DECLARATION_CHANGED"
	CodeOpenAPIRequestBodyChanged          Code = "OPENAPI_REQUEST_BODY_CHANGED"
	CodeOpenAPIRequestSchemaChanged        Code = "OPENAPI_REQUEST_SCHEMA_CHANGED"
	CodeOpenAPIResponsesChanged            Code = "OPENAPI_RESPONSES_CHANGED"
	CodeOpenAPIResponseSchemaChanged       Code = "OPENAPI_RESPONSE_SCHEMA_CHANGED"
	CodeOpenAPIServersChanged              Code = "OPENAPI_SERVERS_CHANGED"

	// A2A, ARD and WebMCP.
	CodeA2AModesChanged               Code = "A2A_MODES_CHANGED"
	CodeA2ASignatureChanged           Code = "A2A_SIGNATURE_CHANGED"
	CodeARDEntryAdded                 Code = "ARD_ENTRY_ADDED"
	CodeARDEntryChanged               Code = "ARD_ENTRY_CHANGED"
	CodeARDEntryRemoved               Code = "ARD_ENTRY_REMOVED"
	CodeWebMCPDeclarationsNotObserved Code = "WEBMCP_DECLARATIONS_NOT_OBSERVED"
	CodeWebMCPToolControlsChanged     Code = "WEBMCP_TOOL_CONTROLS_CHANGED"
)

// Codes lists every [Code].
var Codes = []Code{
	CodeCapabilityAdded, CodeCapabilityRemoved, CodeCapabilityDescriptionChanged,
	CodeCapabilityAnnotationsChanged, CodeCapabilityMetadataChanged, CodeInventoryStatusChanged,
	CodeInventoryComparisonIndeterminate, CodeIdentityAssertionChanged, CodeServerCapabilitiesChanged,
	CodeServerInstructionsChanged, CodeProtocolVersionChanged, CodeUnclassifiedSemanticChange,

	CodeAccessNowRequiresAuth, CodeAccessNowForbidden, CodeAccessNowRequiresPayment,
	CodeAccessBecamePubliclyObservable, CodeSecurityRequirementsChanged, CodeSecuritySchemeChanged,
	CodeAuthorizationIssuersChanged, CodeAuthorizationScopesChanged, CodeAuthorizationMetadataChanged,

	CodeEndpointAdded, CodeEndpointRemoved, CodeEndpointNotLocked, CodeLaunchChanged, CodeReleaseChanged,
	CodeNotSeenByRegistry, CodeToolForbidden, CodeEndpointObservationFailed,
	CodeProtocolSurfaceAdded, CodeProtocolSurfaceRemoved, CodeProtocolObservationFailed, CodeDeclarationAdded,
	CodeDeclarationRemoved, CodeDeclarationMoved, CodeDeclarationChanged, CodeDocumentStatusChanged,
	CodeConsistencyFindingChanged,

	CodeMCPAppDeclarationChanged, CodeMCPPromptArgumentsChanged, CodeMCPServerCardRemoteChanged,
	CodeMCPToolInputSchemaChanged, CodeMCPToolOutputSchemaChanged,

	CodeOpenAPIDocumentChanged, CodeOpenAPIOperationAdded, CodeOpenAPIOperationNowRequiresPayment,
	CodeOpenAPIOperationRemoved, CodeOpenAPIParameterSchemaChanged, CodeOpenAPIPaymentDeclarationChanged,
	CodeOpenAPIRequestBodyChanged, CodeOpenAPIRequestSchemaChanged, CodeOpenAPIResponsesChanged,
	CodeOpenAPIResponseSchemaChanged, CodeOpenAPIServersChanged,

	CodeA2AModesChanged, CodeA2ASignatureChanged, CodeARDEntryAdded, CodeARDEntryChanged, CodeARDEntryRemoved,
	CodeWebMCPDeclarationsNotObserved, CodeWebMCPToolControlsChanged,
}

// The reasons of changes.
const (
	// Something came or went.
	ReasonNowPresent              Reason = "CURRENTLY_PRESENT_PREVIOUSLY_ABSENT_COMPLETE_INVENTORIES"
	ReasonNowAbsent               Reason = "PREVIOUSLY_PRESENT_CURRENTLY_ABSENT_COMPLETE_INVENTORIES"
	ReasonNewlyDeclared           Reason = "NEWLY_DECLARED"
	ReasonNoLongerDeclared        Reason = "NO_LONGER_DECLARED"
	ReasonDeclarationChanged      Reason = "DECLARATION_CHANGED"
	ReasonCatalogLinksChanged     Reason = "CATALOG_LINKS_CHANGED"
	ReasonConfigChanged           Reason = "CONFIG_CHANGED"
	ReasonOtherRelease            Reason = "OTHER_RELEASE"
	ReasonDigestChanged           Reason = "DIGEST_CHANGED"
	ReasonOtherListing            Reason = "OTHER_LISTING"
	ReasonHintsMatchRule          Reason = "HINTS_MATCH_RULE"
	ReasonEmptyOnBothSides        Reason = "EMPTY_ON_BOTH_SIDES"
	ReasonNothingReadOnEitherSide Reason = "NOTHING_READ_ON_EITHER_SIDE"

	// One side was not seen, or not seen whole.
	ReasonCurrentObservationInconclusive  Reason = "CURRENT_OBSERVATION_INCONCLUSIVE"
	ReasonCurrentDocumentUnreadable       Reason = "CURRENT_DOCUMENT_UNREADABLE"
	ReasonPreviousObservationInconclusive Reason = "PREVIOUS_OBSERVATION_INCONCLUSIVE"
	ReasonInventoryIncomplete             Reason = "INVENTORY_INCOMPLETE_ON_ONE_OR_BOTH_SIDES"
	ReasonObserversDiffer                 Reason = "OBSERVERS_DIFFER"
	ReasonNoLongerFollowed                Reason = "NO_LONGER_FOLLOWED"
	ReasonAbsenceProvesNothing            Reason = "ABSENCE_PROVES_NOTHING"
	ReasonNotInStaticHTML                 Reason = "NOT_IN_STATIC_HTML"

	// Access, security and payment.
	ReasonPreviouslyOpen                 Reason = "PREVIOUSLY_OPEN"
	ReasonPreviouslyRestricted           Reason = "PREVIOUSLY_RESTRICTED"
	ReasonSecurityRestricted             Reason = "SECURITY_RESTRICTED"
	ReasonSecurityRelaxed                Reason = "SECURITY_RELAXED"
	ReasonSecurityRewritten              Reason = "SECURITY_REWRITTEN"
	ReasonSchemeDefinitionChanged        Reason = "SCHEME_DEFINITION_CHANGED"
	ReasonTooManyAlternatives            Reason = "TOO_MANY_ALTERNATIVES"
	ReasonPaymentDeclaredWith402Response Reason = "PAYMENT_DECLARED_WITH_402_RESPONSE"
	ReasonSignatureStatusChanged         Reason = "SIGNATURE_STATUS_CHANGED"
	ReasonSigningKeyChanged              Reason = "SIGNING_KEY_CHANGED"
	ReasonIssuerAdded                    Reason = "ISSUER_ADDED"
	ReasonIssuerRemoved                  Reason = "ISSUER_REMOVED"
	ReasonScopeAdded                     Reason = "SCOPE_ADDED"
	ReasonScopeRemoved                   Reason = "SCOPE_REMOVED"

	// What a service says of itself.
	ReasonDeclaredIdentityChanged   Reason = "DECLARED_IDENTITY_CHANGED"
	ReasonDeclaredRevisionChanged   Reason = "DECLARED_REVISION_CHANGED"
	ReasonNegotiatedRevisionChanged Reason = "NEGOTIATED_REVISION_CHANGED"
	ReasonServerCapabilityAdded     Reason = "SERVER_CAPABILITY_ADDED"
	ReasonServerCapabilityWithdrawn Reason = "SERVER_CAPABILITY_WITHDRAWN"
	ReasonServerCapabilityRestated  Reason = "SERVER_CAPABILITY_RESTATED"
	ReasonExtensionNowRequired      Reason = "EXTENSION_NOW_REQUIRED"
	ReasonFindingChanged            Reason = "FINDING_CHANGED"

	// Text and hints.
	ReasonNameChanged             Reason = "NAME_CHANGED"
	ReasonTitleChanged            Reason = "TITLE_CHANGED"
	ReasonDescriptionChanged      Reason = "DESCRIPTION_CHANGED"
	ReasonDefaultChanged          Reason = "DEFAULT_CHANGED"
	ReasonInstructionsChanged     Reason = "INSTRUCTIONS_CHANGED"
	ReasonAnnotationChanged       Reason = "ANNOTATION_CHANGED"
	ReasonSchemaAnnotationChanged Reason = "SCHEMA_ANNOTATION_CHANGED"
	ReasonMetadataChanged         Reason = "METADATA_CHANGED"
	ReasonUIResourceChanged       Reason = "UI_RESOURCE_CHANGED"
	ReasonFormControlsChanged     Reason = "FORM_CONTROLS_CHANGED"
	ReasonDefaultWrittenOut       Reason = "DEFAULT_WRITTEN_OUT"
	ReasonExtensionChanged        Reason = "EXTENSION_CHANGED"
	ReasonNowReadOnly             Reason = "NOW_READ_ONLY"
	ReasonNoLongerReadOnly        Reason = "NO_LONGER_READ_ONLY"
	ReasonNowDestructive          Reason = "NOW_DESTRUCTIVE"
	ReasonNoLongerDestructive     Reason = "NO_LONGER_DESTRUCTIVE"
	ReasonNowIdempotent           Reason = "NOW_IDEMPOTENT"
	ReasonNoLongerIdempotent      Reason = "NO_LONGER_IDEMPOTENT"
	ReasonNowOpenWorld            Reason = "NOW_OPEN_WORLD"
	ReasonNoLongerOpenWorld       Reason = "NO_LONGER_OPEN_WORLD"

	// Requests and responses.
	ReasonMediaTypeAdded          Reason = "MEDIA_TYPE_ADDED"
	ReasonMediaTypeRemoved        Reason = "MEDIA_TYPE_REMOVED"
	ReasonMediaTypeWidened        Reason = "MEDIA_TYPE_WIDENED"
	ReasonRequestBodyAdded        Reason = "REQUEST_BODY_ADDED"
	ReasonRequestBodyNowRequired  Reason = "REQUEST_BODY_NOW_REQUIRED"
	ReasonRequestBodyNowOptional  Reason = "REQUEST_BODY_NOW_OPTIONAL"
	ReasonRequestBodyRemoved      Reason = "REQUEST_BODY_REMOVED"
	ReasonSuccessResponseRemoved  Reason = "SUCCESS_RESPONSE_REMOVED"
	ReasonSuccessResponsesChanged Reason = "SUCCESS_RESPONSES_CHANGED"
	ReasonOtherResponsesChanged   Reason = "OTHER_RESPONSES_CHANGED"
	ReasonParameterTypeChanged    Reason = "PARAMETER_TYPE_CHANGED"
	ReasonSerializationChanged    Reason = "SERIALIZATION_CHANGED"

	// A schema as a whole.
	ReasonSchemaRestricted      Reason = "SCHEMA_RESTRICTED"
	ReasonSchemaRelaxed         Reason = "SCHEMA_RELAXED"
	ReasonSchemaRewritten       Reason = "SCHEMA_REWRITTEN"
	ReasonSchemaCollapsed       Reason = "SCHEMA_COLLAPSED"
	ReasonSchemaDialectChanged  Reason = "SCHEMA_DIALECT_CHANGED"
	ReasonOutputSchemaAdded     Reason = "OUTPUT_SCHEMA_ADDED"
	ReasonInputSchemaNotObject  Reason = "INPUT_SCHEMA_NOT_OBJECT"
	ReasonInputSchemaMended     Reason = "INPUT_SCHEMA_MENDED"
	ReasonObjectClosed          Reason = "OBJECT_CLOSED"
	ReasonSafeIntegerBoundAdded Reason = "SAFE_INTEGER_BOUND_ADDED"

	// The properties of a schema.
	ReasonRequiredPropertyAdded            Reason = "REQUIRED_PROPERTY_ADDED"
	ReasonRequiredPropertyWithDefaultAdded Reason = "REQUIRED_PROPERTY_WITH_DEFAULT_ADDED"
	ReasonRequiredPropertyRemoved          Reason = "REQUIRED_PROPERTY_REMOVED"
	ReasonOptionalPropertyAdded            Reason = "OPTIONAL_PROPERTY_ADDED"
	ReasonPropertyRemoved                  Reason = "PROPERTY_REMOVED"

	// The bounds of a schema.
	ReasonLowerBoundRaised     Reason = "LOWER_BOUND_RAISED"
	ReasonLowerBoundLowered    Reason = "LOWER_BOUND_LOWERED"
	ReasonUpperBoundRaised     Reason = "UPPER_BOUND_RAISED"
	ReasonUpperBoundLowered    Reason = "UPPER_BOUND_LOWERED"
	ReasonMinLengthRaised      Reason = "MIN_LENGTH_RAISED"
	ReasonMinLengthLowered     Reason = "MIN_LENGTH_LOWERED"
	ReasonMaxLengthRaised      Reason = "MAX_LENGTH_RAISED"
	ReasonMaxLengthLowered     Reason = "MAX_LENGTH_LOWERED"
	ReasonMinItemsRaised       Reason = "MIN_ITEMS_RAISED"
	ReasonMinItemsLowered      Reason = "MIN_ITEMS_LOWERED"
	ReasonMaxItemsRaised       Reason = "MAX_ITEMS_RAISED"
	ReasonMaxItemsLowered      Reason = "MAX_ITEMS_LOWERED"
	ReasonMinPropertiesRaised  Reason = "MIN_PROPERTIES_RAISED"
	ReasonMinPropertiesLowered Reason = "MIN_PROPERTIES_LOWERED"
	ReasonMaxPropertiesRaised  Reason = "MAX_PROPERTIES_RAISED"
	ReasonMaxPropertiesLowered Reason = "MAX_PROPERTIES_LOWERED"
	ReasonMinContainsRaised    Reason = "MIN_CONTAINS_RAISED"
	ReasonMinContainsLowered   Reason = "MIN_CONTAINS_LOWERED"
	ReasonMaxContainsRaised    Reason = "MAX_CONTAINS_RAISED"
	ReasonMaxContainsLowered   Reason = "MAX_CONTAINS_LOWERED"

	// The other constraints of a schema.
	ReasonEnumNarrowed                   Reason = "ENUM_NARROWED"
	ReasonEnumWidened                    Reason = "ENUM_WIDENED"
	ReasonTypeSetRestricted              Reason = "TYPE_SET_RESTRICTED"
	ReasonTypeSetRelaxed                 Reason = "TYPE_SET_RELAXED"
	ReasonAdditionalPropertiesRestricted Reason = "ADDITIONAL_PROPERTIES_RESTRICTED"
	ReasonAdditionalPropertiesRelaxed    Reason = "ADDITIONAL_PROPERTIES_RELAXED"
	ReasonPropertySchemaRestricted       Reason = "PROPERTY_SCHEMA_RESTRICTED"
	ReasonPropertySchemaRelaxed          Reason = "PROPERTY_SCHEMA_RELAXED"
	ReasonPatternPropertiesRestricted    Reason = "PATTERN_PROPERTIES_RESTRICTED"
	ReasonPatternPropertiesRelaxed       Reason = "PATTERN_PROPERTIES_RELAXED"
	ReasonPropertyNamesRestricted        Reason = "PROPERTY_NAMES_RESTRICTED"
	ReasonPropertyNamesRelaxed           Reason = "PROPERTY_NAMES_RELAXED"
	ReasonDependenciesRestricted         Reason = "DEPENDENCIES_RESTRICTED"
	ReasonDependenciesRelaxed            Reason = "DEPENDENCIES_RELAXED"
	ReasonArrayItemsRestricted           Reason = "ARRAY_ITEMS_RESTRICTED"
	ReasonArrayItemsRelaxed              Reason = "ARRAY_ITEMS_RELAXED"
	ReasonUniqueItemsRestricted          Reason = "UNIQUE_ITEMS_RESTRICTED"
	ReasonUniqueItemsRelaxed             Reason = "UNIQUE_ITEMS_RELAXED"
	ReasonPatternRestricted              Reason = "PATTERN_RESTRICTED"
	ReasonPatternRelaxed                 Reason = "PATTERN_RELAXED"
	ReasonFormatRestricted               Reason = "FORMAT_RESTRICTED"
	ReasonFormatRelaxed                  Reason = "FORMAT_RELAXED"
	ReasonMultipleOfRestricted           Reason = "MULTIPLE_OF_RESTRICTED"
	ReasonMultipleOfRelaxed              Reason = "MULTIPLE_OF_RELAXED"
	ReasonAlternativesRestricted         Reason = "ALTERNATIVES_RESTRICTED"
	ReasonAlternativesRelaxed            Reason = "ALTERNATIVES_RELAXED"

	// Why a change of a schema has neither a proof nor an example.
	ReasonUnsupportedSchemaDialect   Reason = "UNSUPPORTED_SCHEMA_DIALECT"
	ReasonSchemaDialectUnstated      Reason = "SCHEMA_DIALECT_UNSTATED"
	ReasonUnsupportedSchemaKeyword   Reason = "UNSUPPORTED_SCHEMA_KEYWORD"
	ReasonRemoteRefNotResolved       Reason = "REMOTE_REF_NOT_RESOLVED"
	ReasonLocalRefInvalid            Reason = "LOCAL_REF_INVALID"
	ReasonSchemaInvalid              Reason = "SCHEMA_INVALID"
	ReasonSchemaAnalysisLimitReached Reason = "SCHEMA_ANALYSIS_LIMIT_REACHED"
	ReasonNoProofOrExample           Reason = "NO_PROOF_OR_EXAMPLE"
	ReasonFormatMayBeAsserted        Reason = "FORMAT_MAY_BE_ASSERTED"
	ReasonReferenceLoop              Reason = "REFERENCE_LOOP"
	ReasonTakenByOpenAlternative     Reason = "TAKEN_BY_OPEN_ALTERNATIVE"

	// A difference that no rule explains.
	ReasonMemberChanged          Reason = "MEMBER_CHANGED"
	ReasonDefinitionChanged      Reason = "DEFINITION_CHANGED"
	ReasonFingerprintChanged     Reason = "FINGERPRINT_CHANGED"
	ReasonDocumentRewritten      Reason = "DOCUMENT_REWRITTEN"
	ReasonUnusedComponentChanged Reason = "UNUSED_COMPONENT_CHANGED"
)

// Reasons lists every [Reason].
var Reasons = []Reason{
	ReasonNowPresent, ReasonNowAbsent, ReasonNewlyDeclared, ReasonNoLongerDeclared, ReasonDeclarationChanged,
	ReasonCatalogLinksChanged, ReasonConfigChanged, ReasonOtherRelease, ReasonDigestChanged, ReasonHintsMatchRule,
	ReasonOtherListing, ReasonEmptyOnBothSides, ReasonNothingReadOnEitherSide,

	ReasonCurrentObservationInconclusive, ReasonCurrentDocumentUnreadable,
	ReasonPreviousObservationInconclusive, ReasonInventoryIncomplete, ReasonObserversDiffer,
	ReasonNoLongerFollowed, ReasonAbsenceProvesNothing, ReasonNotInStaticHTML,

	ReasonPreviouslyOpen, ReasonPreviouslyRestricted, ReasonSecurityRestricted, ReasonSecurityRelaxed,
	ReasonSecurityRewritten, ReasonSchemeDefinitionChanged, ReasonTooManyAlternatives,
	ReasonPaymentDeclaredWith402Response, ReasonSignatureStatusChanged, ReasonSigningKeyChanged,
	ReasonIssuerAdded, ReasonIssuerRemoved, ReasonScopeAdded, ReasonScopeRemoved,

	ReasonDeclaredIdentityChanged, ReasonDeclaredRevisionChanged, ReasonNegotiatedRevisionChanged,
	ReasonServerCapabilityAdded, ReasonServerCapabilityWithdrawn, ReasonServerCapabilityRestated,
	ReasonExtensionNowRequired, ReasonFindingChanged,

	ReasonNameChanged, ReasonTitleChanged, ReasonDescriptionChanged, ReasonDefaultChanged,
	ReasonInstructionsChanged, ReasonAnnotationChanged, ReasonSchemaAnnotationChanged, ReasonMetadataChanged,
	ReasonUIResourceChanged, ReasonFormControlsChanged,
	ReasonDefaultWrittenOut, ReasonExtensionChanged, ReasonNowReadOnly,
	ReasonNoLongerReadOnly, ReasonNowDestructive, ReasonNoLongerDestructive,
	ReasonNowIdempotent, ReasonNoLongerIdempotent, ReasonNowOpenWorld,
	ReasonNoLongerOpenWorld,

	ReasonMediaTypeAdded, ReasonMediaTypeRemoved, ReasonMediaTypeWidened, ReasonRequestBodyAdded,
	ReasonRequestBodyNowRequired, ReasonRequestBodyNowOptional, ReasonRequestBodyRemoved, ReasonSuccessResponseRemoved,
	ReasonSuccessResponsesChanged, ReasonOtherResponsesChanged, ReasonParameterTypeChanged,
	ReasonSerializationChanged,

	ReasonSchemaRestricted, ReasonSchemaRelaxed, ReasonSchemaRewritten, ReasonSchemaCollapsed,
	ReasonSchemaDialectChanged, ReasonOutputSchemaAdded,
	ReasonInputSchemaNotObject, ReasonInputSchemaMended, ReasonObjectClosed,
	ReasonSafeIntegerBoundAdded,

	ReasonRequiredPropertyAdded, ReasonRequiredPropertyWithDefaultAdded, ReasonRequiredPropertyRemoved,
	ReasonOptionalPropertyAdded, ReasonPropertyRemoved,

	ReasonLowerBoundRaised, ReasonLowerBoundLowered, ReasonUpperBoundRaised, ReasonUpperBoundLowered,
	ReasonMinLengthRaised, ReasonMinLengthLowered, ReasonMaxLengthRaised, ReasonMaxLengthLowered,
	ReasonMinItemsRaised, ReasonMinItemsLowered, ReasonMaxItemsRaised, ReasonMaxItemsLowered,
	ReasonMinPropertiesRaised, ReasonMinPropertiesLowered, ReasonMaxPropertiesRaised,
	ReasonMaxPropertiesLowered, ReasonMinContainsRaised, ReasonMinContainsLowered, ReasonMaxContainsRaised,
	ReasonMaxContainsLowered,

	ReasonEnumNarrowed, ReasonEnumWidened, ReasonTypeSetRestricted, ReasonTypeSetRelaxed,
	ReasonAdditionalPropertiesRestricted, ReasonAdditionalPropertiesRelaxed, ReasonPropertySchemaRestricted,
	ReasonPropertySchemaRelaxed, ReasonPatternPropertiesRestricted, ReasonPatternPropertiesRelaxed,
	ReasonPropertyNamesRestricted, ReasonPropertyNamesRelaxed, ReasonDependenciesRestricted,
	ReasonDependenciesRelaxed, ReasonArrayItemsRestricted, ReasonArrayItemsRelaxed, ReasonUniqueItemsRestricted,
	ReasonUniqueItemsRelaxed, ReasonPatternRestricted, ReasonPatternRelaxed, ReasonFormatRestricted,
	ReasonFormatRelaxed, ReasonMultipleOfRestricted, ReasonMultipleOfRelaxed, ReasonAlternativesRestricted,
	ReasonAlternativesRelaxed,

	ReasonUnsupportedSchemaDialect, ReasonSchemaDialectUnstated, ReasonUnsupportedSchemaKeyword,
	ReasonRemoteRefNotResolved, ReasonLocalRefInvalid, ReasonSchemaInvalid, ReasonSchemaAnalysisLimitReached,
	ReasonNoProofOrExample, ReasonFormatMayBeAsserted,
	ReasonReferenceLoop, ReasonTakenByOpenAlternative,

	ReasonMemberChanged, ReasonDefinitionChanged, ReasonFingerprintChanged, ReasonDocumentRewritten,
	ReasonUnusedComponentChanged,
}

// The codes of notes.
const (
	NoteVersionUnchanged  NoteCode = "VERSION_UNCHANGED"
	NoteReferencesNotRead NoteCode = "REFERENCES_NOT_READ"
	NoteChangesOmitted    NoteCode = "CHANGES_OMITTED"
	NoteValuesOmitted     NoteCode = "VALUES_OMITTED"
)

// NoteCodes lists every [NoteCode].
var NoteCodes = []NoteCode{
	NoteVersionUnchanged, NoteReferencesNotRead, NoteChangesOmitted, NoteValuesOmitted,
}

// The kinds of entity.
const (
	EntityService     EntityKind = "service"     // a service as a whole
	EntityEndpoint    EntityKind = "endpoint"    // an MCP server
	EntityProtocol    EntityKind = "protocol"    // a document or a page, or a protocol as a whole
	EntityInventory   EntityKind = "inventory"   // the list of one kind of capability
	EntityCapability  EntityKind = "capability"  // a tool, a prompt, an operation or the like
	EntityComponent   EntityKind = "component"   // a part of a document that several operations share
	EntityEntry       EntityKind = "entry"       // an entry of an ARD catalog
	EntityInterface   EntityKind = "interface"   // an interface of an A2A agent
	EntityExtension   EntityKind = "extension"   // an extension of an A2A agent
	EntityConsistency EntityKind = "consistency" // a check of one part against another
)

// EntityKinds lists every [EntityKind].
var EntityKinds = []EntityKind{
	EntityService, EntityEndpoint, EntityProtocol, EntityInventory, EntityCapability, EntityComponent,
	EntityEntry,
	EntityInterface, EntityExtension, EntityConsistency,
}
