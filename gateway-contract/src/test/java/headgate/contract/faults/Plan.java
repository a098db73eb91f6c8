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
        STALLS_WHILE_SENDING
    }

    enum ServerPart {
        ANSWERS,
        ANSWERS_THEN_CLOSES,
        RESETS,
        STALLS,
        TALKS_NONSENSE,
        RESETS_MID_BODY,
        STALLS_MID_BODY
    }

    private static final String NOISE = Http.noise(150_000);
    private static final int[] SIZES = {0, 0, 100, 100, 100, 3000, 3000, 3000, 20_000, 40_000, 150_000};

    final long id;
    final ClientPart client;
    final ServerPart server;
    final boolean posts;
    final boolean chunkedRequest;
    final boolean chunkedResponse;
    final String requestBody;
    final String responseBody;
    final AtomicInteger arrivals = new AtomicInteger();
    volatile boolean serverBeganItsAnswer;

    /** About one client in seven and one server in seven misbehave. */
    Plan(long id, Random random, int largestUpload) {
        this.id = id;
        client = random.nextInt(6) == 0 ? pick(random, ClientPart.values()) : ClientPart.WAITS;
        server = random.nextInt(6) == 0 ? pick(random, ServerPart.values()) : ServerPart.ANSWERS;
        posts = random.nextBoolean() || client == ClientPart.LEAVES_WHILE_SENDING || stalls();
        chunkedRequest = posts && random.nextBoolean();
        chunkedResponse = random.nextBoolean();
        requestBody = posts ? body(random, largestUpload) : "";
        responseBody = body(random, Integer.MAX_VALUE);
    }

    boolean stalls() {
        return client == ClientPart.STALLS_WHILE_SENDING;
    }

    boolean sendsAll() {
        return client != ClientPart.LEAVES_WHILE_SENDING && !stalls();
    }

    boolean serverAnswersWhole() {
        return server == ServerPart.ANSWERS || server == ServerPart.ANSWERS_THEN_CLOSES;
    }

    boolean serverStalls() {
        return server == ServerPart.STALLS || server == ServerPart.STALLS_MID_BODY;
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
        return "%s %s: the client %s (%d bytes, chunked %s), the server %s (%d bytes, chunked %s)"
                .formatted(
                        method(),
                        target(),
                        client,
                        requestBody.length(),
                        chunkedRequest,
                        server,
                        responseBody.length(),
                        chunkedResponse);
    }
}
