package headgate.contract.faults;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.length;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Message;
import headgate.contract.harness.Server;
import headgate.contract.harness.Wire;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Plays both sides of seeded {@link Plan}s, and judges each answer against what really happened. */
final class FaultMix {
    /** Every timeout that a stall in the mix is meant to meet. */
    static final Duration TIMEOUT = Duration.ofMillis(400);

    /** The outcome of a request that met a timeout which its plan did not ask for. */
    private static final String LATE = "late";

    final Queue<String> lies = new ConcurrentLinkedQueue<>();

    private final Map<Long, Plan> underWay = new ConcurrentHashMap<>();
    private final Map<String, Long> outcomes = new ConcurrentHashMap<>();
    private final AtomicLong played = new AtomicLong();

    /** Odd while a server is being killed. */
    private final AtomicInteger kills = new AtomicInteger();

    /** Odd while memory is short. */
    private final AtomicInteger shortages = new AtomicInteger();

    /** Whom each server connection has logged in. */
    private final Map<Wire, Caller> logins = Collections.synchronizedMap(new WeakHashMap<>());

    long played() {
        return played.get();
    }

    Map<String, Long> outcomes() {
        return new TreeMap<>(outcomes);
    }

    void kill(Server server) {
        kills.incrementAndGet();
        server.close();
        kills.incrementAndGet();
    }

    void whileMemoryIsShort(Runnable shortage) {
        shortages.incrementAndGet();
        shortage.run();
        shortages.incrementAndGet();
    }

    private static boolean happenedSince(AtomicInteger events, int before) {
        return before % 2 == 1 || events.get() != before;
    }

    void playOne(Caller caller, long id, Random random) {
        Plan plan = new Plan(id, random, caller);
        underWay.put(id, plan);
        int killsBefore = kills.get();
        int shortagesBefore = shortages.get();
        long exposedSince = caller.begin();
        try {
            String outcome = caller.play(plan)
                    .map(answer -> judge(
                            plan,
                            answer,
                            happenedSince(kills, killsBefore),
                            happenedSince(shortages, shortagesBefore),
                            System.nanoTime() - exposedSince >= TIMEOUT.toNanos()))
                    .orElse("left");
            outcomes.merge(outcome, 1L, Long::sum);
            caller.previous = plan + ": " + outcome;
        } catch (AssertionError | RuntimeException e) {
            lies.add(plan + ": " + e + "; after " + caller.previous);
            caller.close();
        } finally {
            underWay.remove(id);
            played.incrementAndGet();
        }
    }

    /** A kill, short memory, or a machine so slow that a timeout passed, may spoil a request whose plan was sound. */
    private static String judge(Plan plan, Message answer, boolean metAKill, boolean metAShortage, boolean wasSlow) {
        boolean serverFailed = !plan.serverAnswersWhole() || metAKill;
        if (!answer.whole()) {
            assertThat(answer.status() != 200 || plan.responseBody.startsWith(answer.body()))
                    .as("the start of its own body")
                    .isTrue();
            boolean caused = metAShortage || (serverFailed && plan.serverBeganItsAnswer);
            assertThat(caused || wasSlow).as("a cause to cut %s", answer).isTrue();
            return caused ? "cut" : LATE;
        }
        if (plan.client == Plan.ClientPart.TALKS_NONSENSE && answer.status() == 400) {
            return "unparsed";
        }
        // What a parser refuses has only its status.
        String reason = answer.status() == 503 && answer.body().isEmpty() ? "memory-exhausted" : answer.reason();
        boolean isTrue = switch (reason) {
            case "" -> {
                answer.assertOk(plan.responseBody);
                yield plan.serverAnswersWhole() && plan.sendsAll();
            }
            case "limit-reached", "queue-full", "queue-timeout", "displaced" -> plan.arrivals.get() == 0;
            case "client-timeout", "response-timeout" -> wasSlow;
            case "memory-exhausted" -> metAShortage;
            case "bad-response" -> plan.server == Plan.ServerPart.TALKS_NONSENSE;
            // A POST may also meet the closing of a kept-alive connection, and then never arrives.
            case "server-closed" -> serverFailed || (plan.posts && plan.arrivals.get() == 0);
            // The budget, or the second attempt, may be spent when a dead server's turn comes.
            case "connect-failed" -> serverFailed || !plan.serverBeganItsAnswer;
            default -> false;
        };
        assertThat(isTrue).as("the truth of %s", answer).isTrue();
        return switch (reason) {
            case "" -> answer.head().startLine().endsWith("Tunnel") ? "tunnelled" : "served";
            case "client-timeout" -> plan.stalls() ? reason : LATE;
            case "response-timeout" -> plan.serverStalls() ? reason : LATE;
            default -> reason;
        };
    }

    /** The script of every server. */
    void serve(Exchange exchange) {
        String target = exchange.head().target();
        Plan plan = underWay.get(Long.valueOf(target.substring(target.lastIndexOf('/') + 1)));
        if (plan == null) {
            exchange.ok("for a client that has left");
            return;
        }
        if (plan.arrivals.incrementAndGet() > 1 && plan.posts) {
            lies.add(plan + ": sent twice");
        }
        judgeHead(exchange, plan);
        Message request = exchange.request();
        if (!request.whole()) {
            return;
        }
        if (!plan.sendsAll() || !request.body().equals(plan.requestBody)) {
            lies.add(plan + ": the server took " + request + " for the whole request");
        }
        answer(exchange, plan);
    }

    private void judgeHead(Exchange exchange, Plan plan) {
        if (plan.client == Plan.ClientPart.TALKS_NONSENSE
                || exchange.head().fields().stream().noneMatch(plan.field::equalsIgnoreCase)) {
            lies.add(plan + ": the server got " + exchange.head().names());
        }
        Caller user = plan.field.equals(Plan.LOGIN)
                ? logins.putIfAbsent(exchange.wire(), plan.caller)
                : logins.get(exchange.wire());
        if (user != null && !user.equals(plan.caller)) {
            lies.add(plan + ": came on a connection that another client has logged in");
        }
    }

    /** The output comes only after the input has ended. */
    private static void tunnel(Exchange exchange, Plan plan) {
        try (Wire wire = exchange.wire()) {
            if (wire.send(Http.status(101, "Connection: Upgrade", "Upgrade: tcp"))
                    .rest()
                    .equals(plan.tunnelInput())) {
                wire.send(plan.responseBody);
            }
        }
    }

    private static void answer(Exchange exchange, Plan plan) {
        if (plan.client == Plan.ClientPart.UPGRADES && plan.server == Plan.ServerPart.ANSWERS) {
            tunnel(begin(plan, exchange), plan);
            return;
        }
        String response = plan.chunkedResponse
                ? Http.status(200, CHUNKED) + chunk(plan.responseBody) + LAST_CHUNK
                : Http.status(200, length(plan.responseBody.length())) + plan.responseBody;
        String part = response.substring(0, response.length() - 10);
        switch (plan.server) {
            case RESETS -> exchange.wire().reset();
            case STALLS -> {}
            case TALKS_NONSENSE -> exchange.send("220 not a web server\r\n\r\n");
            case ANSWERS -> begin(plan, exchange).finish(response);
            case ANSWERS_ODDLY ->
                begin(plan, exchange)
                        .send(Http.status(103, "Link: </a.css>"))
                        .finish(response.replaceFirst("\r\n", "\r\nKeep-Alive: timeout=2\r\nX-Edition : spring\r\n"));
            case ANSWERS_THEN_CLOSES ->
                begin(plan, exchange).send(response).wire().close();
            case RESETS_MID_BODY -> begin(plan, exchange).send(part).wire().reset();
            case STALLS_MID_BODY -> begin(plan, exchange).send(part);
        }
    }

    private static Exchange begin(Plan plan, Exchange exchange) {
        plan.serverBeganItsAnswer = true;
        return exchange;
    }
}
