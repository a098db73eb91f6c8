package headgate.core.process.log;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Sets up the process's log: one line an event on standard error, with libraries quiet below WARNING. */
public final class Logs {
    /** Held here because java.util.logging forgets the level of a logger that nothing refers to. */
    private static final Logger OURS = Logger.getLogger("headgate");

    private Logs() {}

    /** Does nothing where the operator has named a file in {@code java.util.logging.config.file}. */
    public static void install() {
        if (System.getProperty("java.util.logging.config.file") != null) {
            return;
        }
        Logger root = Logger.getLogger("");
        for (Handler handler : root.getHandlers()) {
            root.removeHandler(handler);
        }
        // Not System.err, whose lock a stuck write would keep from every other thread.
        root.addHandler(new FloodGate(new LogWriter(new FileOutputStream(FileDescriptor.err))));
        root.setLevel(Level.WARNING);
        OURS.setLevel(Level.INFO);
    }

    /** Escapes whatever could end a line, steer a terminal or reverse the text around it. */
    public static String printable(String text) {
        StringBuilder out = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    out.append(c == '\n' ? "\\n" : "\\u%04x".formatted(c));
                default -> out.appendCodePoint(c);
            }
        });
        return out.toString();
    }
}
