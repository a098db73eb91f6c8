/**
 * The engine on Spring Cloud Gateway and Netty.
 *
 * <p>A request comes in on an {@code Http1Connection} or an {@code Http2Connection}, and a {@code Dispatch} sends it
 * through the gateway's filter chain. The last filter starts a {@code CallDriver}, which follows the core's steps until
 * it has an {@code Answer}. Bodies go from an {@code Inbox} through a {@code Pump} to an {@code Outbox}.
 *
 * <p>All of a request's work, on both of its sockets, runs on one event loop, so nothing here takes a lock. Only the
 * classes that face a user's filters can be called from other threads, and they hand over to that loop.
 */
@NullMarked
package headgate.reactive;

import org.jspecify.annotations.NullMarked;
