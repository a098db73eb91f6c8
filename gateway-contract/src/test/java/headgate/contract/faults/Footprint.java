package headgate.contract.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** What this JVM holds after a collection, the test's own clients and servers included. */
record Footprint(long heapKib, long directKib, long nettyDirectKib, long openFiles) {
    /** The serial collector leaves some dead objects in place, in all but every fourth full collection. */
    private static final int COLLECTIONS = 4;

    static Footprint now() {
        return new Footprint(
                LongStream.generate(Footprint::heapAfterCollection)
                                .limit(COLLECTIONS)
                                .min()
                                .orElseThrow()
                        / 1024,
                ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                                .filter(pool -> pool.getName().equals("direct"))
                                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                                .sum()
                        / 1024,
                ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT)
                                .metric()
                                .usedDirectMemory()
                        / 1024,
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                        .getOpenFileDescriptorCount());
    }

    private static long heapAfterCollection() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    static void assertFlat(List<Footprint> samples) {
        assertFlat(samples, "heap", Footprint::heapKib, 1024);
        assertFlat(samples, "direct memory", Footprint::directKib, 1024);
        assertFlat(samples, "Netty's direct memory", Footprint::nettyDirectKib, 1024);
        assertFlat(samples, "open files", Footprint::openFiles, 0);
    }

    /**
     * Requests under way make each sample vary, so the low of the last quarter is held to the high of the first half.
     */
    private static void assertFlat(List<Footprint> samples, String name, ToLongFunction<Footprint> size, long slack) {
        long early =
                samples.stream().limit(samples.size() / 2).mapToLong(size).max().orElseThrow();
        long late = samples.stream()
                .skip(samples.size() * 3L / 4)
                .mapToLong(size)
                .min()
                .orElseThrow();
        assertThat(late).as(name).isLessThanOrEqualTo(early + slack);
    }
}
