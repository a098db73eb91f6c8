package headgate.contract.faults;

import headgate.contract.harness.Http;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** What the client and the server will do with one request, and what the server then did. */
final class Plan {
    enum ClientPart {
        WAITS,
        LEAVES_WHILE_SENDING,
        LEAVES_WHILE_WAITING,
        LEAVES_WHILE_READING,
        STALLS_WHILE_SENDING,
        HALF_CLOSES,
        UPGRADES,
        TALKS_NONSENSE
    }

    enum ServerPart {
        ANSWERS,
        ANSWERS_THEN_CLOSES,
        ANSWERS_ODDLY,
        RESETS,
        STALLS,
        TALKS_NONSENSE,
        RESETS_MID_BODY,
        STALLS_MID_BODY
    }

    private static final String NOISE = Http.noise(150_000);
    private static final int[] SIZES = {0, 0, 100, 100, 100, 3000, 3000, 3000, 20_000, 40_000, 150_000};

    static final String LOGIN = "authorization: NTLM token";
    static final String EXPECT = "expect: 100-continue";
    private static final String[] FIELDS = {LOGIN, EXPECT, "cookie: " + "c".repeat(20_000)};

    final long id;
    final Caller caller;
    final ClientPart client;
    final ServerPart server;
    final boolean posts;
    final boolean chunkedRequest;
    final boolean chunkedResponse;
    final String field;
    final String requestBody;
    final String responseBody;
    final AtomicInteger arrivals = new AtomicInteger();
    volatile boolean serverBeganItsAnswer;

    /** About one client in five and one server in seven do something unusual. */
    Plan(long id, Random random, Caller caller) {
        this.id = id;
        this.caller = caller;
        client = random.nextInt(4) == 0 ? pick(random, caller.parts()) : ClientPart.WAITS;
        server = random.nextInt(6) == 0 ? pick(random, ServerPart.values()) : ServerPart.ANSWERS;
        posts = random.nextBoolean() || client == ClientPart.LEAVES_WHILE_SENDING || stalls();
        chunkedRequest = posts && random.nextBoolean();
        chunkedResponse = random.nextBoolean();
        field = random.nextInt(12) == 0 ? pick(random, FIELDS) : "accept: */*";
        requestBody = posts ? body(random, caller.largestUpload()) : "";
        responseBody = body(random, Integer.MAX_VALUE);
    }

    boolean stalls() {
        return client == ClientPart.STALLS_WHILE_SENDING;
    }

    boolean sendsAll() {
        return client != ClientPart.LEAVES_WHILE_SENDING && !stalls();
    }

    boolean serverAnswersWhole() {
        return server == ServerPart.ANSWERS
                || server == ServerPart.ANSWERS_THEN_CLOSES
                || server == ServerPart.ANSWERS_ODDLY;
    }

    boolean serverStalls() {
        return server == ServerPart.STALLS || server == ServerPart.STALLS_MID_BODY;
    }

    /** What the client sends through a tunnel before it ends its input. */
    String tunnelInput() {
        return "input of request " + id;
    }

    String method() {
        return posts ? "POST" : "GET";
    }

    String target() {
        return (id % 3 == 0 ? "/limited/" : "/open/") + id;
    }

    /** No two bodies are alike, so one that reaches the wrong peer shows. */
    private String body(Random random, int largest) {
        return "body of request " + id + ": "
                + NOISE.substring(0, Math.min(largest, SIZES[random.nextInt(SIZES.length)]));
    }

    private static <T> T pick(Random random, T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Override
    public String toString() {
        return "%s %s: the client %s (%.16s, %d bytes, chunked %s), the server %s (%d bytes, chunked %s)"
                .formatted(
                        method(),
                        target(),
                        client,
                        field,
                        requestBody.length(),
                        chunkedRequest,
                        server,
                        responseBody.length(),
                        chunkedResponse);
    }
}
