package headgate.perf.rig;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The {@code headgate} script that started this process. */
public final class Launcher {
    private Launcher() {}

    /** Whether gateways would start without the AOT cache that a user's would have from their second start on. */
    public static boolean lacksAotCache(Lab lab) throws IOException, InterruptedException {
        return !"off".equals(System.getenv("HEADGATE_AOT"))
                && !start(lab, "launcher", "-XX:+PrintCommandLineFlags", List.of("--version"))
                        .awaitOutput()
                        .contains("-XX:AOTCache=");
    }

    public static void makeAotCaches(Lab lab) throws IOException, InterruptedException {
        start(lab, "launcher", "", List.of("aot")).awaitOutput();
    }

    /** Runs it on this JDK, with {@code javaOptions} after the user's {@code JAVA_OPTS}. */
    static Child start(Lab lab, String name, String javaOptions, List<String> arguments) throws IOException {
        String script = System.getProperty("headgate.launcher");
        if (script == null) {
            throw new IOException("start the perf suite as `headgate perf`, so that it can find the launcher");
        }
        return lab.start(
                name,
                Stream.concat(Stream.of(Path.of(script).toAbsolutePath().toString()), arguments.stream())
                        .toList(),
                Map.of(
                        "JAVA_OPTS",
                        System.getenv().getOrDefault("JAVA_OPTS", "") + " " + javaOptions,
                        "JAVA_HOME",
                        System.getProperty("java.home")));
    }
}
