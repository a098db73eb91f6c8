package headgate.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;

/** One run of a program on the PATH, with both of its streams in {@code output}. */
public record Tool(int status, String output) {
    public static Tool run(String input, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Tool(process.waitFor(), output);
    }

    /** Returns the output. */
    public String assertSucceeded() {
        assertThat(status).as(output).isZero();
        return output;
    }
}
