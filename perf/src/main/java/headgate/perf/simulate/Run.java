package headgate.perf.simulate;

import headgate.limits.Outcome;
import java.util.ArrayDeque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** One scenario, played once to one kind of limiter. A seed gives every limiter the same requests. */
final class Run {
    private static final double NEVER = Double.POSITIVE_INFINITY;
    private static final double RESPONSE_TIMEOUT = 30;
    private static final double SECONDS_TO_REFUSE = 0.001;

    private final Scenario scenario;
    private final SplittableRandom requests;
    private final SplittableRandom network;
    private final List<Gate> gates;
    private final Shard[] shards;
    private final Queue<Call> onTheWire = new PriorityQueue<>(Call::byDue);
    private final Queue<Call> byAdmission = new ArrayDeque<>();
    private final Tally tally;

    private double now;
    private int stage = -1;
    private double nextStage;
    private double nextArrival = NEVER;
    private double rate;

    private Run(Scenario scenario, Function<LongSupplier, Gate> newGate, long seed) {
        this.scenario = scenario;
        requests = new SplittableRandom(seed);
        network = requests.split();
        tally = new Tally(scenario);
        shards = Stream.generate(() -> new Shard(scenario))
                .limit(scenario.shards())
                .toArray(Shard[]::new);
        // No two machines' clocks agree.
        gates = Stream.iterate(0L, offset -> offset + nanos(30))
                .limit(scenario.replicas())
                .map(offset -> newGate.apply(() -> nanos(now) + offset))
                .toList();
    }

    static Tally play(Scenario scenario, Function<LongSupplier, Gate> newGate, long seed) {
        Run run = new Run(scenario, newGate, seed);
        while (run.now < scenario.to() + scenario.deadline()) {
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
        if (now == nextStage) {
            beginStage();
        } else if (now == nextArrival) {
            arrive();
        } else if (now == nextEnd) {
            send(first.end(now), 0);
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
        Call call = new Call(now, current.work(requests), doomed, requests.nextInt(shards.length), drawSender());
        tally.onArrival(call, latencyAlone(call), servableShare(current));
        int serving = now < scenario.from() ? Math.max(1, gates.size() - 1) : gates.size();
        int replica = requests.nextInt(serving);
        gates.get(replica).offer(scenario.senders().get(call.sender), exit -> forward(call, replica, exit));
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
        double end = now + call.work;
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
        double share = current.capacity() / (rate * (1 - current.errors()));
        return share >= 1 ? 1 : current.frozen() ? 0 : share;
    }

    private void forward(Call call, int replica, Gate.Exit exit) {
        call.admitted = now;
        call.exit = exit;
        byAdmission.add(call);
        tally.onAdmission(call, replica);
        if (call.doomed || !shards[call.shard].accept(call, now)) {
            call.outcome = call.doomed ? scenario.errorsAre() : Outcome.OVERLOADED;
            send(call, SECONDS_TO_REFUSE);
        }
    }

    private void send(Call call, double after) {
        double delay = scenario.networkMs() / 2000 * (1 + network.nextExponential());
        call.due = now + after + delay;
        onTheWire.add(call);
    }

    private void answer(Call call) {
        Gate.Exit exit = call.exit;
        if (exit != null) {
            call.exit = null;
            tally.onAnswer(call, now - call.arrived);
            exit.leave(call.outcome, Math.max(1, nanos(now - call.admitted)));
        }
    }

    static long nanos(double seconds) {
        return (long) (seconds * 1e9);
    }
}
