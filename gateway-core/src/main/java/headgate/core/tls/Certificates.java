package headgate.core.tls;

import java.security.cert.CertificateParsingException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A list of identities, by the DNS names in their certificates. */
final class Certificates {
    private static final int DNS_NAME = 2;

    final List<Identity> all;
    private final Map<String, List<Integer>> byName = new HashMap<>();

    Certificates(List<Identity> all) {
        this.all = List.copyOf(all);
        for (int place = 0; place < all.size(); place++) {
            for (String name : namesOf(all.get(place))) {
                byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(place);
            }
        }
    }

    /**
     * The places of the identities for this name: those that have it, else those whose wildcard covers it, else the
     * first. Several may have one name, such as an EC and an RSA certificate.
     */
    List<Integer> forName(@Nullable String asked) {
        if (asked == null) {
            return List.of(0);
        }
        String name = asked.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        int dot = name.indexOf('.');
        List<Integer> wildcards = byName.getOrDefault(dot > 0 ? "*" + name.substring(dot) : "", List.of(0));
        return byName.getOrDefault(name, wildcards);
    }

    private static List<String> namesOf(Identity identity) {
        try {
            Collection<List<?>> names = identity.chain().getFirst().getSubjectAlternativeNames();
            return names == null
                    ? List.of()
                    : names.stream()
                            .filter(name -> name.getFirst().equals(DNS_NAME))
                            .map(name -> String.valueOf(name.get(1)).toLowerCase(Locale.ROOT))
                            .toList();
        } catch (CertificateParsingException _) {
            return List.of();
        }
    }
}
