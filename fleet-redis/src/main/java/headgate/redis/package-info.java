/** Keeps the leases of a fleet-wide limit in Redis or Valkey. */
@NullMarked
package headgate.redis;

import org.jspecify.annotations.NullMarked;
