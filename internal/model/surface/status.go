package surface

import "slices"

// A Status says how the attempt to read a part, or a whole service, went.
type Status string

// The statuses of a part.
const (
	Valid              Status = "valid"
	Truncated          Status = "truncated"    // Some list is incomplete.
	Seen               Status = "observed"     // A page has forms, though it may have more tools.
	NotDetected        Status = "not_detected" // No interface was seen, which proves nothing.
	Invalid            Status = "invalid"
	NotFound           Status = "not_found"
	TooLarge           Status = "too_large"
	UnsupportedVersion Status = "unsupported_version"
	NotFetched         Status = "declared_not_fetched"
	NotProbed          Status = "declared_not_probed"
	AuthRequired       Status = "auth_required"
	Forbidden          Status = "forbidden"
	PaymentRequired    Status = "payment_required"
	NotMCP             Status = "not_mcp"
	ProtocolError      Status = "protocol_error"
	Blocked            Status = "blocked"
	Unreachable        Status = "unreachable"
	DidNotStart        Status = "did_not_start" // A package could not be installed, or ended without an answer.
)

// Open is the access of a part that was read.
const Open Status = "open"

var (
	// refusals are the statuses with which a service keeps a client out.
	refusals = []Status{AuthRequired, Forbidden, PaymentRequired}
	// faults are the statuses that say more about the attempt than about the service.
	faults = []Status{ProtocolError, Blocked, Unreachable, DidNotStart, Truncated, TooLarge}
	// Failures are the statuses under which an endpoint gave nothing.
	Failures = slices.Concat(refusals, faults, []Status{NotMCP, UnsupportedVersion})
)

func (s Status) isRefusal() bool { return slices.Contains(refusals, s) }

func (s Status) isFault() bool { return slices.Contains(faults, s) }
