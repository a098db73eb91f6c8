package headgate.perf.simulate;

import headgate.limits.Outcome;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One scenario, played once to one kind of limiter. A seed gives every limiter the same requests. */
final class Run {
    private static final double NEVER = Double.POSITIVE_INFINITY;
    private static final double RESPONSE_TIMEOUT = 30;
    private static final double SECONDS_TO_REFUSE = 0.001;

    private record Event(double at, Runnable action) {}

    private final Scenario scenario;
    private final SplittableRandom requests;
    private final SplittableRandom network;
    private final List<Gate> gates;
    private final Shard[] shards;
    private final Queue<Call> onTheWire = new PriorityQueue<>(Call::byDue);
    private final Queue<Call> byAdmission = new ArrayDeque<>();
    private final Queue<Event> events = new PriorityQueue<>(Comparator.comparingDouble(Event::at));
    private final @Nullable Servers servers;
    private final Tally tally;

    private double now;
    private int stage = -1;
    private double nextStage;
    private double nextArrival = NEVER;
    private double rate;
    private double servableShare;

    private Run(Scenario scenario, Function<LongSupplier, Gate> newGate, long seed) {
        this.scenario = scenario;
        requests = new SplittableRandom(seed);
        network = requests.split();
        tally = new Tally(scenario);
        int balanced = scenario.stages().getFirst().servers().size();
        servers = balanced == 0 ? null : new Servers(balanced, () -> nanos(now), network::nextDouble);
        shards = IntStream.range(0, Math.max(balanced, scenario.shards()))
                .mapToObj(index -> new Shard(scenario, index))
                .toArray(Shard[]::new);
        // No two machines' clocks agree.
        gates = Stream.iterate(0L, offset -> offset + nanos(30))
                .limit(scenario.replicas())
                .map(offset -> newGate.apply(() -> nanos(now) + offset))
                .toList();
    }

    static Tally play(Scenario scenario, Function<LongSupplier, Gate> newGate, long seed) {
        Run run = new Run(scenario, newGate, seed);
        double longestCall = scenario.kinds().stream()
                .mapToDouble(kind -> 2 * (kind.idleMs() + kind.pieces() * kind.gapMs()) / 1000)
                .max()
                .orElseThrow();
        while (run.now < scenario.to() + scenario.deadline() + longestCall) {
            run.step();
        }
        return run.tally;
    }

    private void step() {
        Shard first = shards[0];
        double nextEnd = first.nextEnd();
        for (int i = 1; i < shards.length; i++) {
            if (shards[i].nextEnd() < nextEnd) {
                first = shards[i];
                nextEnd = first.nextEnd();
            }
        }
        double nextAnswer = onTheWire.isEmpty() ? NEVER : onTheWire.element().due;
        double nextTimeout = nextTimeout();
        now = Math.min(Math.min(nextStage, nextArrival), Math.min(nextEnd, Math.min(nextAnswer, nextTimeout)));
        if (!events.isEmpty() && events.element().at() < now) {
            now = events.element().at();
            events.remove().action().run();
        } else if (now == nextStage) {
            beginStage();
        } else if (now == nextArrival) {
            arrive();
        } else if (now == nextEnd) {
            progress(first.end(now));
        } else if (now == nextAnswer) {
            answer(onTheWire.remove());
        } else {
            byAdmission.element().outcome = Outcome.TIMED_OUT;
            answer(byAdmission.remove());
        }
    }

    private double nextTimeout() {
        while (!byAdmission.isEmpty() && byAdmission.element().exit == null) {
            byAdmission.remove();
        }
        return byAdmission.isEmpty() ? NEVER : byAdmission.element().admitted + RESPONSE_TIMEOUT;
    }

    private void beginStage() {
        Stage current = scenario.stages().get(++stage);
        for (Shard shard : shards) {
            shard.enter(current, now);
        }
        nextStage = endOf(stage);
        rate = scenario.rate(current);
        servableShare = servableShare(current);
        nextArrival = now + requests.nextExponential() / rate;
    }

    private double endOf(int index) {
        return index + 1 < scenario.stages().size()
                ? scenario.stages().get(index + 1).at()
                : NEVER;
    }

    private void arrive() {
        nextArrival = now + requests.nextExponential() / rate;
        Stage current = scenario.stages().get(stage);
        boolean doomed = requests.nextDouble() < current.errors();
        Work kind = drawKind(current.mix());
        double work = kind.isFree() ? kind.drawIdleSeconds(requests) : kind.cost() * current.work(requests);
        String name = kind.drawName(requests);
        int pieces = kind.drawPieces(requests);
        offer(new Call.Request(kind, name, work, pieces, doomed, requests.nextInt(shards.length), drawSender()), 1);
    }

    private void offer(Call.Request request, int attempt) {
        Call call = new Call(request, now, attempt);
        tally.onArrival(call, latencyAlone(call), servableShare);
        if (!request.kind().isFree() && (request.kind().headFirst() || attempt < scenario.attempts())) {
            after(scenario.deadline(), () -> giveUp(call));
        }
        int serving = now < scenario.from() ? Math.max(1, gates.size() - 1) : gates.size();
        int replica = requests.nextInt(serving);
        Scenario.Sender sender = scenario.senders().get(request.sender());
        gates.get(replica).offer(sender, request.name(), exit -> forward(call, replica, exit), () -> retry(call));
    }

    /** Before a head, the gateway goes on waiting for the service. After one, it closes the server's connection. */
    private void giveUp(Call call) {
        if (call.hasBegun()) {
            return;
        }
        retry(call);
        if (call.request.kind().headFirst()) {
            leave(call, Outcome.FAILED);
        }
    }

    private void retry(Call call) {
        if (!call.settled && call.attempt < scenario.attempts()) {
            after(scenario.retryMs() / 1000, () -> offer(call.request, call.attempt + 1));
        }
        call.settled = true;
    }

    private void after(double seconds, Runnable action) {
        events.add(new Event(now + seconds, action));
    }

    private Work drawKind(List<Double> mix) {
        int index = 0;
        if (mix.size() > 1) {
            double left = requests.nextDouble()
                    * mix.stream().mapToDouble(Double::doubleValue).sum();
            while (index < mix.size() - 1 && (left -= mix.get(index)) >= 0) {
                index++;
            }
        }
        return scenario.kinds().get(index);
    }

    private int drawSender() {
        List<Scenario.Sender> senders = scenario.senders();
        int index = 0;
        double left = requests.nextDouble();
        while (index < senders.size() - 1 && (left -= senders.get(index).share()) >= 0) {
            index++;
        }
        return index;
    }

    /** What the call would take if it were the only one: its work, and any freeze that it meets. */
    private double latencyAlone(Call call) {
        double end = now + call.request.work();
        for (int i = stage; i < scenario.stages().size(); i++) {
            Stage each = scenario.stages().get(i);
            if (each.at() > end) {
                break;
            }
            end += each.frozen() ? endOf(i) - Math.max(now, each.at()) : 0;
        }
        return end - now;
    }

    /** The share of requests that a perfect limiter would get served. Only spare capacity makes up for a freeze. */
    private double servableShare(Stage current) {
        double share = current.usefulWorkers() / scenario.demand(current);
        return share >= 1 ? 1 : current.frozen() ? 0 : share;
    }

    private void forward(Call call, int replica, Gate.Exit exit) {
        call.admitted = now;
        call.exit = exit;
        tally.onAdmission(call, replica);
        if (servers != null) {
            call.shard = servers.enter();
        }
        Work kind = call.request.kind();
        if (kind.headFirst()) {
            exit.piece();
        } else {
            byAdmission.add(call);
        }
        if (call.request.doomed() || shards[call.shard].failsEveryCall()) {
            call.outcome = scenario.errorsAre();
            send(call, SECONDS_TO_REFUSE);
        } else if (kind.isFree()) {
            send(call, call.request.work());
        } else if (!shards[call.shard].accept(call, now)) {
            call.outcome = Outcome.OVERLOADED;
            send(call, SECONDS_TO_REFUSE);
        }
    }

    /** A worker has made a call's next piece, or its last. */
    private void progress(Call call) {
        if (call.piecesLeft < 0) {
            send(call, 0);
        } else if (call.exit != null) {
            call.firstPiece = call.hasBegun() ? call.firstPiece : now;
            call.exit.piece();
        }
    }

    private void send(Call call, double after) {
        double delay = scenario.networkMs() / 2000 * (1 + network.nextExponential());
        call.due = now + after + delay;
        onTheWire.add(call);
    }

    private void answer(Call call) {
        if (call.exit != null) {
            call.settled = true;
            tally.onAnswer(call, (call.hasBegun() ? call.firstPiece : now) - call.arrived);
            leave(call, call.outcome);
        }
    }

    private void leave(Call call, Outcome outcome) {
        Gate.Exit exit = call.exit;
        if (exit != null) {
            call.exit = null;
            long latency = Math.max(1, nanos(now - call.admitted));
            if (servers != null) {
                servers.leave(call.shard, outcome, latency);
            }
            exit.leave(outcome, latency);
        }
    }

    static long nanos(double seconds) {
        return (long) (seconds * 1e9);
    }
}
