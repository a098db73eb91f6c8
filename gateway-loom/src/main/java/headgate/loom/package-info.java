/**
 * The engine on Undertow, with a virtual thread per request.
 *
 * <p>A {@code Call} is blocking code from admission to the last byte. It blocks only by parking: on an {@code Inlet},
 * which an I/O thread fills, or on an {@code Outlet}, which an I/O thread empties. Undertow's own blocking streams
 * would open a selector for every thread that waits.
 */
@NullMarked
package headgate.loom;

import org.jspecify.annotations.NullMarked;
