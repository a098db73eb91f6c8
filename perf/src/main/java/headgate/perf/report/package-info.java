/** Turns results into a verdict, terminal text and one HTML page. */
@NullMarked
package headgate.perf.report;

import org.jspecify.annotations.NullMarked;
