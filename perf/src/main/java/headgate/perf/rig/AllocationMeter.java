package headgate.perf.rig;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/**
 * Reads the bytes that a child JVM has allocated, in the same way for Headgate and the stock proxies. An agent makes
 * virtual threads slower for good, so use this only after everything that is timed.
 */
public final class AllocationMeter {
    private final Path jar;
    private final Path answer;

    public AllocationMeter(Lab lab) throws IOException {
        jar = lab.folder().resolve("allocation-agent.jar");
        answer = lab.folder().resolve("allocated");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", AllocationAgent.class.getName());
        String entry = AllocationAgent.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = Objects.requireNonNull(AllocationAgent.class.getResourceAsStream("/" + entry))) {
            out.putNextEntry(new JarEntry(entry));
            code.transferTo(out);
        }
    }

    public long allocatedBytes(Child jvm) throws IOException {
        try {
            VirtualMachine attached = VirtualMachine.attach(Long.toString(jvm.pid()));
            try {
                attached.loadAgent(jar.toString(), answer.toString());
            } finally {
                attached.detach();
            }
        } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
            throw new IOException(e.getMessage(), e);
        }
        return Long.parseLong(Files.readString(answer));
    }
}
