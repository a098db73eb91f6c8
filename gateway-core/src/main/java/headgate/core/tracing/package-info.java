/** Spans for each call, made and exported by the OpenTelemetry SDK. Nothing here is loaded while tracing is off. */
@NullMarked
package headgate.core.tracing;

import org.jspecify.annotations.NullMarked;
