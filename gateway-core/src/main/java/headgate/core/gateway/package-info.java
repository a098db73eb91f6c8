/** The configuration in force, its reloads, and the seam to an engine. Not a public API. */
@NullMarked
package headgate.core.gateway;

import org.jspecify.annotations.NullMarked;
