package headgate.core.process;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;

/**
 * Operating system signals. The JDK keeps {@code sun.misc.Signal} for this (JEP 260), but javac warns of any mention
 * of it in a way that cannot be suppressed, so it is reached by name.
 */
final class Signals {
    /** The same in every Unix. */
    private static final int SIGHUP = 1;

    private static final MemorySegment SIG_DFL = MemorySegment.NULL;

    private Signals() {}

    /** Also under {@code nohup}, which only asks that the process outlive a hang-up. */
    static void handleHangUp(Runnable action) {
        boolean ignored = handle("HUP", action);
        if (ignored) {
            stopIgnoringHangUp();
            handle("HUP", action);
        }
    }

    /**
     * The action runs on a new thread for each signal.
     *
     * @return whether the process was started to ignore the signal, in which case it stays ignored
     */
    static boolean handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            var run = MethodHandles.lookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            Object onSignal =
                    MethodHandleProxies.asInterfaceInstance(handler, MethodHandles.dropArguments(run, 0, signal));
            Object before = signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), onSignal);
            return handler.getField("SIG_IGN").get(null).equals(before);
        } catch (InvocationTargetException _) {
            // This system has no such signal, or the JVM was told to leave it alone (-Xrs).
            return false;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JDK lacks the jdk.unsupported module", e);
        }
    }

    /** The JVM has no call for this, and will not handle the signal until it is done. */
    private static void stopIgnoringHangUp() {
        Linker linker = Linker.nativeLinker();
        var signal = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("signal"), FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS));
        try {
            signal.invokeExact(SIGHUP, SIG_DFL);
        } catch (Throwable e) {
            throw new IllegalStateException("Cannot stop ignoring SIGHUP", e);
        }
    }
}
