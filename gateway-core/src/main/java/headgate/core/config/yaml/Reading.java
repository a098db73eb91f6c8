package headgate.core.config.yaml;

import headgate.core.config.Config;
import headgate.core.config.Overrides;
import headgate.limits.internal.yaml.Document;
import headgate.limits.internal.yaml.YamlException;
import java.nio.file.Path;
import java.util.List;

/** A configuration that was read without a mistake, and what else there is to say of it. */
public final class Reading {
    private final Config config;
    private final Document document;

    Reading(Document document, Overrides overrides, Path folder) throws YamlException {
        overrides.applyTo(document.root());
        this.config = new ConfigReader(document.root(), folder).read();
        this.document = document;
        document.finish();
    }

    public Config config() {
        return config;
    }

    /** What is legal but surely not meant, each as {@code FILE:LINE:COLUMN: warning: ...}. */
    public List<String> warnings() {
        return document.warnings();
    }

    /** The file with its defaults filled in and its secrets left out. */
    public String yaml() {
        return document.print();
    }
}
