package headgate.limits.internal.gradient;

/** Why the limit moved. */
enum Reason {
    STARTED("set at the start"),
    BOUNDS("moved within its new bounds"),
    AWAITING_ANSWERS("raised: calls are waiting, and the service has yet to show its latency"),
    KEEPING_UP("raised: the service keeps up"),
    BELOW_TARGET("raised: latency is below its target"),
    ABOVE_TARGET("lowered: latency is above its target"),
    CROWDED("lowered: latency rises with the number of calls in flight"),
    SLOWER_NOT_FULL("restored: the service has become slower, but is not full"),
    SLOWER("restored: the service has become slower, and fewer calls did not speed it up"),
    PROBING("lowered for a moment, to measure the baseline latency"),
    PROBED("restored: the baseline latency is measured"),
    PUSHED_BACK("lowered: the service refuses calls as it fills"),
    PUSHBACK_EASED("raised: the service has stopped refusing calls");

    final String text;

    Reason(String text) {
        this.text = text;
    }
}
