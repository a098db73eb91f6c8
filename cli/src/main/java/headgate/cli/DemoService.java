package headgate.cli;

import static headgate.cli.Figures.count;

import headgate.perf.load.Capacity;
import headgate.perf.load.Work;
import java.time.Duration;

/**
 * The service that a demo protects, and its clients.
 *
 * @param clientsWait how long a client waits for its whole answer
 * @param rush the load that drowns it, against what it can do
 * @param recoveredBelow it has worked off its backlog once it holds fewer requests than this
 */
record DemoService(Work work, Capacity capacity, Duration clientsWait, double rush, int recoveredBelow) {
    static final DemoService PAGES =
            new DemoService(Work.SMALL, new Capacity(10, Duration.ofMillis(50), 0.25), Duration.ofSeconds(1), 2, 100);

    static final DemoService TOKENS =
            new DemoService(Work.TOKENS, new Capacity(40, Duration.ofSeconds(1), 0.25), Duration.ofSeconds(3), 2.5, 80);

    boolean streams() {
        return work == Work.TOKENS;
    }

    String description() {
        String enough = " enough for " + count(capacity.perSecond()) + " requests a second.";
        String wait = clientsWait.toSeconds() + " s.";
        return streams()
                ? "The service is a language model with " + capacity.workers() + " slots," + enough
                        + "\nIt sends 200 OK at once, and a second of tokens once the request has a slot."
                        + "\nClients give up unless they have all the tokens in " + wait
                : "The service has " + capacity.workers() + " workers," + enough + " Clients give up after " + wait;
    }

    String backlog() {
        return streams() ? "whose clients will leave before their last token" : "mostly of clients that have left";
    }
}
