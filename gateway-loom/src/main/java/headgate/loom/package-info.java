/** The engine on Undertow, with a virtual thread per request. */
@NullMarked
package headgate.loom;

import org.jspecify.annotations.NullMarked;
