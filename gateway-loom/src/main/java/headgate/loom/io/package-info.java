/** Sockets that an I/O thread fills and empties, and the alarm on which a call's thread waits for them. */
@NullMarked
package headgate.loom.io;

import org.jspecify.annotations.NullMarked;
