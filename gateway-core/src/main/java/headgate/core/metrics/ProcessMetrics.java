package headgate.core.metrics;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import io.prometheus.metrics.model.snapshots.Labels;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Map;
import java.util.Objects;

/** The JVM's and the process's metrics. */
final class ProcessMetrics {
    private static final Labels NONE = Labels.EMPTY;

    private ProcessMetrics() {}

    static void addTo(Scrape out) {
        memory(out);
        collections(out);
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        out.gauge("jvm_threads", "Live platform threads.", NONE, threads.getThreadCount());
        out.counter("jvm_allocated_bytes", "Bytes ever allocated on the heap.", NONE, (double)
                threads.getTotalThreadAllocatedBytes());

        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        out.counter("process_cpu_seconds", "User and system CPU time.", NONE, system.getProcessCpuTime() / 1e9);
        double started = ManagementFactory.getRuntimeMXBean().getStartTime() / 1e3;
        out.gauge("process_start_time_seconds", "When the process started, in Unix time.", NONE, started);
        if (system instanceof UnixOperatingSystemMXBean unix) {
            out.gauge("process_max_fds", "The limit on open files.", NONE, (double) unix.getMaxFileDescriptorCount());
            out.gauge("process_open_fds", "Open files and sockets.", NONE, openFiles(unix));
        }
    }

    private static double openFiles(UnixOperatingSystemMXBean unix) {
        try {
            return (double) unix.getOpenFileDescriptorCount();
        } catch (InternalError _) {
            // Counting needs a descriptor of its own, and this is how the JDK says that none is left.
            return (double) unix.getMaxFileDescriptorCount();
        }
    }

    private static void memory(Scrape out) {
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        out.gauge("jvm_heap_used_bytes", "Heap in use, garbage included.", NONE, (double) heap.getUsed());
        out.gauge("jvm_heap_committed_bytes", "Heap taken from the system.", NONE, (double) heap.getCommitted());
        out.gauge("jvm_heap_max_bytes", "The most that the heap may grow to.", NONE, (double) heap.getMax());
        long direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        out.gauge("jvm_direct_bytes", "Memory in the JVM's direct buffers.", NONE, (double) direct);
    }

    private static void collections(Scrape out) {
        GcInfo last = null;
        for (GarbageCollectorMXBean collector : ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class)) {
            Labels labels = Labels.of("collector", collector.getName());
            out.counter("jvm_collections", "Garbage collections.", labels, (double) collector.getCollectionCount());
            out.counter("jvm_collection_seconds", "Time spent on them.", labels, collector.getCollectionTime() / 1e3);
            GcInfo info = collector.getLastGcInfo();
            if (info != null && (last == null || info.getEndTime() >= last.getEndTime())) {
                last = info;
            }
        }
        Map<String, MemoryUsage> after = last == null ? Map.of() : last.getMemoryUsageAfterGc();
        long live = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(pool -> after.get(pool.getName()))
                .filter(Objects::nonNull)
                .mapToLong(MemoryUsage::getUsed)
                .sum();
        out.gauge("jvm_heap_after_collection_bytes", "Heap in use after the last collection.", NONE, (double) live);
    }
}
