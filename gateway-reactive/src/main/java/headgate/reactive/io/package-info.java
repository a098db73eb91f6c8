/** What both sides share: the event loop, timers, and the queues and pumps that bodies move through. */
@NullMarked
package headgate.reactive.io;

import org.jspecify.annotations.NullMarked;
