/** Concurrency limits that any Java service can use. Nothing here knows of HTTP. */
@NullMarked
package headgate.limits;

import org.jspecify.annotations.NullMarked;
