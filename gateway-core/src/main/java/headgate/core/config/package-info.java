/** The gateway's configuration: immutable values, and the reader that makes them from a YAML file. */
@NullMarked
package headgate.core.config;

import org.jspecify.annotations.NullMarked;
