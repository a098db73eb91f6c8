package headgate.contract.harness;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A client of the admin port. */
public record Admin(int port) {
    public Message ask(String method, String target, String... fields) {
        try (Wire wire = Wire.to(port)) {
            return wire.fetch(Http.head(method + " " + target + " HTTP/1.1\r\nHost: 127.0.0.1:" + port, fields));
        }
    }

    public int readiness() {
        return ask("GET", "/readyz").status();
    }

    public JsonNode status() {
        return JsonMapper.shared().readTree(ask("GET", "/status").body());
    }

    /** The sum of the counters that have this label. */
    public long count(String label) {
        return ask("GET", "/metrics")
                .body()
                .lines()
                .filter(line -> line.contains("_total{") && line.contains(label))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    /** A figure of the limit of the pool {@code app}. */
    public int limit(String figure) {
        return status().requiredAt("/pools/app/limit/" + figure).asInt();
    }
}
