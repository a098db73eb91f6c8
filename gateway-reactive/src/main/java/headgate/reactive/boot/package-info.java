/** Starts the Spring Boot application, and refuses what cannot work in it. */
@NullMarked
package headgate.reactive.boot;

import org.jspecify.annotations.NullMarked;
