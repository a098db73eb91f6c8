package headgate.core;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;

/**
 * Operating system signals. The JDK keeps {@code sun.misc.Signal} for this (JEP 260), but javac warns of any mention
 * of it in a way that cannot be suppressed, so it is reached by name.
 */
final class Signals {
    private Signals() {}

    /** The action runs on a new thread for each signal. */
    static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            var run = MethodHandles.lookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            Object onSignal =
                    MethodHandleProxies.asInterfaceInstance(handler, MethodHandles.dropArguments(run, 0, signal));
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), onSignal);
        } catch (InvocationTargetException _) {
            // This system has no such signal, or the JVM was told to leave it alone (-Xrs).
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JDK lacks the jdk.unsupported module", e);
        }
    }
}
