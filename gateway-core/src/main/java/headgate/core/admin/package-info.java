/** The admin port: probes, status, metrics, reload and the dashboard. */
@NullMarked
package headgate.core.admin;

import org.jspecify.annotations.NullMarked;
