/** The contents of results.json. Every release opens the files of all earlier ones, so add only optional parts. */
@NullMarked
package headgate.perf.results;

import org.jspecify.annotations.NullMarked;
