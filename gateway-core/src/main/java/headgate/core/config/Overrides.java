package headgate.core.config;

import headgate.limits.internal.yaml.Node;
import headgate.limits.internal.yaml.Place;
import headgate.limits.internal.yaml.Section;
import org.jspecify.annotations.Nullable;

/** The flags that win over the file, as they were typed. They are read and checked like the keys that they replace. */
public record Overrides(
        @Nullable String engine,
        @Nullable String listen,
        @Nullable String admin) {

    public static final Overrides NONE = new Overrides(null, null, null);

    public void applyTo(Section root) {
        override(root, "engine", engine);
        if (listen != null && (root.hasList("listen") || root.hasSection("listen"))) {
            root.error(
                    "listen", "--listen would drop these listeners; leave the flag out, or use ${NAME} in an address");
        } else {
            override(root, "listen", listen);
        }
        override(root, "admin", admin);
    }

    private static void override(Section root, String key, @Nullable String value) {
        if (value != null) {
            root.override(key, new Node.Text(Place.flag("--" + key), value));
        }
    }
}
