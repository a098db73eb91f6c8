package headgate.limits;

/** A limiter's answer: go ahead, wait, or give up. */
public sealed interface Admission permits Permit, Ticket, Refusal {}
