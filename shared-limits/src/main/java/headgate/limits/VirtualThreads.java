package headgate.limits;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/** Virtual threads, reached by reflection because this library is compiled for Java 17. */
final class VirtualThreads {
    private VirtualThreads() {}

    /** Starts a thread for each task, named by the prefix and a number. */
    static ExecutorService executor(String prefix) {
        try {
            Class<?> builder = Class.forName("java.lang.Thread$Builder");
            Object virtual = Thread.class.getMethod("ofVirtual").invoke(null);
            Object named = builder.getMethod("name", String.class, long.class).invoke(virtual, prefix, 1L);
            Object factory = builder.getMethod("factory").invoke(named);
            return (ExecutorService) Executors.class
                    .getMethod("newThreadPerTaskExecutor", ThreadFactory.class)
                    .invoke(null, factory);
        } catch (ReflectiveOperationException e) {
            throw new UnsupportedOperationException(
                    "newExecutor needs Java 21 or newer for its virtual threads, and this is Java "
                            + Runtime.version().feature() + "; use call or acquire instead",
                    e);
        }
    }
}
