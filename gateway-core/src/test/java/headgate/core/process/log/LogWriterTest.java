package headgate.core.process.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LogWriterTest {
    @Test
    @Timeout(60)
    void pipeThatNobodyReadsBlocksNoCallerAndItsLossIsCounted() throws IOException {
        Pipe pipe = Pipe.open();
        try (var sink = pipe.sink();
                var reader = new BufferedReader(Channels.newReader(pipe.source(), UTF_8))) {
            LogWriter log = new LogWriter(Channels.newOutputStream(sink));
            int sent = 4 * LogWriter.MAX_WAITING_BYTES / 1000;
            for (int i = 0; i < sent; i++) {
                log.publish(new LogRecord(Level.INFO, "x".repeat(1000)));
            }
            int written = 0;
            String line = reader.readLine();
            for (; line.endsWith("x"); line = reader.readLine()) {
                written++;
            }
            assertThat(line).endsWith(" " + (sent - written) + " lines were lost while the log was not read");
            log.close();
        }
    }
}
