/** What a limiter asks of a policy, and the fixed policies. Not API. */
@NullMarked
package headgate.limits.internal.policy;

import org.jspecify.annotations.NullMarked;
