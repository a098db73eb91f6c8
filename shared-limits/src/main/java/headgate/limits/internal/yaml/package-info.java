/**
 * Reads settings from YAML and explains every mistake at its place. Shared with the gateway; not a public API.
 *
 * <p>A reader asks a {@link headgate.limits.internal.yaml.Section} for each key that it knows. Those questions are the
 * only list of keys: unknown keys, likely fixes and the printed form all follow from them.
 */
@NullMarked
package headgate.limits.internal.yaml;

import org.jspecify.annotations.NullMarked;
