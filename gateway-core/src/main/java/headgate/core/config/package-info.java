/** The gateway's configuration, as immutable values. */
@NullMarked
package headgate.core.config;

import org.jspecify.annotations.NullMarked;
