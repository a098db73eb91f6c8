/** The token buckets of rate limits, and how a fleet shares them. */
@NullMarked
package headgate.core.rate;

import org.jspecify.annotations.NullMarked;
