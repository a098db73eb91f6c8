/** Makes the transport a Spring Boot web server, and the core a Spring Cloud Gateway route. */
@NullMarked
package headgate.reactive.spring;

import org.jspecify.annotations.NullMarked;
