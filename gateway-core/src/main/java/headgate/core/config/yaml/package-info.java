/** Reads a YAML file, or the flags that stand in for one, into the values of {@link headgate.core.config}. */
@NullMarked
package headgate.core.config.yaml;

import org.jspecify.annotations.NullMarked;
