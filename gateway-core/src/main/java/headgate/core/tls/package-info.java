/** TLS contexts from PEM files. */
@NullMarked
package headgate.core.tls;

import org.jspecify.annotations.NullMarked;
