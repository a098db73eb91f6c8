package headgate.perf.rig;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs inside a measured JVM, where it is the only class of its jar. See {@link AllocationMeter}. */
public final class AllocationAgent {
    private AllocationAgent() {}

    /** Writes how many bytes of heap this JVM has allocated since it started. */
    public static void agentmain(String file) throws IOException {
        long bytes = ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getTotalThreadAllocatedBytes();
        Files.writeString(Path.of(file), Long.toString(bytes));
    }
}
