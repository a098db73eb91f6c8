package headgate.core.http;

import headgate.core.config.HeaderRules;
import java.util.ArrayList;
import java.util.List;

/** Header rules, compiled to the names that are dropped from a message and the lines that are added to it. */
public final class HeaderEdits {
    public static final HeaderEdits NONE = new HeaderEdits(List.of(), List.of());

    private record Line(String name, Template value) {}

    private final List<String> dropped;
    private final List<Line> added;

    private HeaderEdits(List<String> dropped, List<Line> added) {
        this.dropped = dropped;
        this.added = added;
    }

    /** True for a header that says where a message ends, how it is coded or what becomes of its connection. */
    public static boolean isReserved(String name) {
        String hyphenated = name.replace('_', '-');
        return switch (FieldKind.of(hyphenated)) {
            case CONTENT_LENGTH, TRANSFER_ENCODING, CONNECTION, UPGRADE, TE, EXPECT -> true;
            case HOP_BY_HOP -> !hyphenated.regionMatches(true, 0, "proxy-auth", 0, 10);
            default -> hyphenated.equalsIgnoreCase("Content-Encoding") || hyphenated.equalsIgnoreCase("Content-Range");
        };
    }

    /** These edits, and then the rules. */
    public HeaderEdits then(HeaderRules rules) {
        if (rules.equals(HeaderRules.NONE)) {
            return this;
        }
        List<String> names = new ArrayList<>(rules.remove());
        names.addAll(rules.set().keySet());
        List<Line> lines = new ArrayList<>(added);
        lines.removeIf(line -> isAmong(names, line.name));
        rules.set().forEach((name, value) -> lines.add(new Line(name, new Template(value.reveal()))));
        rules.add().forEach((name, value) -> lines.add(new Line(name, new Template(value.reveal()))));
        names.addAll(dropped);
        return new HeaderEdits(List.copyOf(names), List.copyOf(lines));
    }

    public boolean isEmpty() {
        return dropped.isEmpty() && added.isEmpty();
    }

    /** A line whose value comes out empty is left out. */
    public Fields applyTo(Fields fields, ClientRequest request, Forwarding forwarding) {
        if (isEmpty()) {
            return fields;
        }
        return sink -> {
            fields.forEach((name, value) -> {
                if (!isAmong(dropped, name)) {
                    sink.add(name, value);
                } else if (isHost(name)) {
                    addHost(sink, value, request, forwarding);
                }
            });
            for (Line line : added) {
                String value = isHost(line.name) ? "" : line.value.fill(request, forwarding);
                if (!value.isEmpty()) {
                    sink.add(line.name, value);
                }
            }
        };
    }

    /** Host keeps its place, and a request always has one that is valid. */
    private void addHost(FieldSink sink, String usual, ClientRequest request, Forwarding forwarding) {
        String host = "";
        for (Line line : added) {
            host = isHost(line.name) ? line.value.fill(request, forwarding) : host;
        }
        sink.add("Host", host.isEmpty() || !Syntax.isAuthority(host) ? usual : host);
    }

    private static boolean isHost(String name) {
        return name.equalsIgnoreCase("Host");
    }

    private static boolean isAmong(List<String> names, String name) {
        for (int i = 0; i < names.size(); i++) {
            if (Syntax.isSameName(names.get(i), name)) {
                return true;
            }
        }
        return false;
    }
}
