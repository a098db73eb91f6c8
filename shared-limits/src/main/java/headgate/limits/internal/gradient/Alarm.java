package headgate.limits.internal.gradient;

/**
 * A healthy service has turned slow, and it is not yet known whether it is full.
 *
 * @param reading what raised the alarm
 * @param healthyLimit the limit to go back to if it is not full, or 0 if its health was in doubt already
 */
record Alarm(Reading reading, int healthyLimit) {}
