package headgate.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles the programs in the manual as they stand there, and runs those that take no arguments. */
@Timeout(120)
class DocumentedExamplesTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);

    static List<String> examples() throws IOException {
        return JAVA_BLOCK
                .matcher(Files.readString(Path.of("../docs/library.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @ParameterizedTest(name = "example {index}")
    @MethodSource("examples")
    void works(String source, @TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("Example.java"), source);
        var messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, "-proc:none", file.toString());
        assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();

        if (source.contains("void main()")) {
            try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
                Constructor<?> example = loader.loadClass("Example").getDeclaredConstructor();
                Method main = example.getDeclaringClass().getDeclaredMethod("main");
                example.setAccessible(true);
                main.setAccessible(true);
                main.invoke(example.newInstance());
            }
        }
    }
}
