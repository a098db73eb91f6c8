package headgate.core.metrics;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens a named pipe or a device at the first write. Opening a pipe waits for a reader, which a reload must not. */
final class PipeOutput extends OutputStream {
    private final Path path;
    private @Nullable OutputStream open;

    PipeOutput(Path path) {
        this.path = path;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (open == null) {
            open = new FileOutputStream(path.toFile(), true);
        }
        open.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
        if (open != null) {
            open.close();
        }
    }
}
