package headgate.perf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "jmh",
        description = "Runs the microbenchmarks of the limiter and of one call through the core.",
        preprocessor = JmhCommand.PassOptionsOn.class)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class JmhCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "ARGUMENT", description = "JMH's own, such as `CallBenchmark -prof gc`; -l lists them.")
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        RunOptions.refuseOptionsBefore(spec.commandLine());
        String[] words = arguments.toArray(String[]::new);
        try {
            // JMH's main would end the process with status 1, which means a failure at run time.
            var _ = new CommandLineOptions(words);
        } catch (CommandLineOptionException e) {
            throw new ParameterException(spec.commandLine(), "JMH: " + e.getMessage(), e);
        }
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly),
                        "jmh-cleanup"));
        Main.main(words);
        return 0;
    }

    /** Ends the options before they begin. A model transformer would be lost under a parent with inherited scope. */
    static final class PassOptionsOn implements IParameterPreprocessor {
        @Override
        public boolean preprocess(
                Stack<String> words, CommandSpec command, @Nullable ArgSpec argument, Map<String, Object> info) {
            if (!words.contains("--help") && !words.contains("--")) {
                words.push("--");
            }
            return false;
        }
    }
}
