package headgate.contract.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Netty's leak detector, made to fail tests instead of logging. The POM installs it. */
public final class BufferLeaks<T> extends ResourceLeakDetector<T> {
    private static final BlockingQueue<String> FOUND = new LinkedBlockingQueue<>();

    public BufferLeaks(Class<?> type, int samplingInterval) {
        super(type, samplingInterval);
    }

    /** Netty looks for this constructor too. */
    public BufferLeaks(Class<?> type, int samplingInterval, long unusedMaxActive) {
        this(type, samplingInterval);
    }

    public static void assertNone() {
        assertThat(getLevel()).isEqualTo(Level.PARANOID);
        assertThat(collect()).as("buffers that were never released").isEmpty();
    }

    /** The detector learns of a lost buffer at the first allocation after a collection. */
    public static List<String> collect() {
        System.gc();
        ByteBufAllocator.DEFAULT.buffer(1).release();
        List<String> leaks = new ArrayList<>();
        FOUND.drainTo(leaks);
        return leaks;
    }

    @Override
    protected boolean needReport() {
        return true;
    }

    @Override
    protected void reportTracedLeak(String type, String records) {
        FOUND.add(type + records);
    }

    @Override
    protected void reportUntracedLeak(String type) {
        FOUND.add(type);
    }
}
