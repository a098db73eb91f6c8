/** How a limit meets HTTP, for the gateway and the Spring Boot starter alike. Not part of the API. */
@NullMarked
package headgate.limits.internal.http;

import org.jspecify.annotations.NullMarked;
