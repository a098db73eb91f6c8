/**
 * The engine on Spring Cloud Gateway and Netty.
 *
 * <p>A request comes in as a {@code ClientExchange}, and a {@code Dispatch} sends it through Spring. The last filter
 * starts a {@code CallDriver}, which follows the core's steps until it has a {@code ClientResponse}. Bodies go from an
 * {@code Inbox} through a {@code Pump} to an {@code Outbox}.
 *
 * <p>All of a request's work, on both of its sockets, runs on one event loop, so nothing here takes a lock. Only the
 * classes that face a user's filters can be called from other threads, and they hand over to that loop.
 */
@NullMarked
package headgate.reactive;

import org.jspecify.annotations.NullMarked;
