/** Limits for a Spring Boot application, set under {@code headgate.limits}. */
@NullMarked
package headgate.spring;

import org.jspecify.annotations.NullMarked;
