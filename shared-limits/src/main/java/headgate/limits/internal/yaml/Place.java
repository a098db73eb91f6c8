package headgate.limits.internal.yaml;

/** Where something was written. Lines and columns count from 1; line 0 means a flag on the command line. */
public record Place(String source, int line, int column) {

    public static Place flag(String name) {
        return new Place(name, 0, 0);
    }

    /** The place of the character that follows {@code before}. */
    static Place after(String source, String before) {
        String lines = before.replace("\r\n", "\n").replace('\r', '\n');
        int line = (int) lines.chars().filter(c -> c == '\n').count() + 1;
        return new Place(source, line, lines.length() - lines.lastIndexOf('\n'));
    }

    boolean isFlag() {
        return line == 0;
    }

    @Override
    public String toString() {
        return isFlag() ? source : source + ":" + line + ":" + column;
    }
}
