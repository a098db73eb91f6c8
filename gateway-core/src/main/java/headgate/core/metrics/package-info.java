/** What the gateway records of its calls: counters, recent history, Prometheus metrics and the access log. */
@NullMarked
package headgate.core.metrics;

import org.jspecify.annotations.NullMarked;
