package headgate.cli;

import static headgate.cli.Figures.count;
import static headgate.cli.Figures.millis;

import headgate.limits.LimiterStatus;
import headgate.limits.Policy;
import headgate.perf.load.Outcome;
import headgate.perf.load.Tally;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/** What the demo does and says, second by second. Every figure that it prints is one that its clients measured. */
final class DemoStory {
    private static final double CALM_LOAD = 0.5;
    private static final int TIDE_SECONDS = 60;

    /** The start of an act is left out of its figures: until then, clients of the one before are being answered. */
    private static final int SETTLE_SECONDS = 2;

    private static final int ROWS_A_HEADING = 20;
    private static final String ROW = "  %5s  %-9s %7s %7s %8s %8s %9s %6s %11s%s%n";

    private enum Act {
        CALM(6),
        DROWNING(8),
        RECOVERING(20),
        THRIVING(16),
        TIDES(Integer.MAX_VALUE);

        /** At most. */
        final int seconds;

        Act(int seconds) {
            this.seconds = seconds;
        }
    }

    /** What the clients saw over some time. */
    private static final class Stretch {
        final Tally tally = new Tally();
        double seconds;

        void add(Tally more, double moreSeconds) {
            tally.add(more);
            seconds += moreSeconds;
        }

        String rate(Outcome outcome) {
            return count(tally.count(outcome) / seconds);
        }

        /** Clients that gave up count with their deadline. */
        String median(Duration clientsWait) {
            long served = tally.count(Outcome.OK);
            long late = tally.count(Outcome.LATE);
            if (late > served) {
                return "over " + clientsWait.toSeconds() + " s";
            }
            return served == 0 ? "-" : millis(tally.millisAt(50));
        }
    }

    private final PrintWriter out;
    private final DemoFile file;
    private final DemoService service;
    private final Stretch drowning = new Stretch();
    private final Stretch thriving = new Stretch();
    private Stretch row = new Stretch();
    private Act act = Act.CALM;
    private int second;
    private int secondOfAct;
    private int rowsSinceHeading;
    private boolean editNoticed;
    private volatile double load = CALM_LOAD;

    DemoStory(PrintWriter out, DemoFile file, DemoService service) {
        this.service = service;
        this.out = out;
        this.file = file;
    }

    /** The requests a second that clients should send now. For any thread. */
    double rate() {
        return load * service.capacity().perSecond();
    }

    void begin() {
        say(service.description() + "\n1. A quiet day, with `policy: none`.");
    }

    /**
     * Moves on by about a second.
     *
     * @param atService the requests that the service is working on or holds waiting
     */
    void advance(Tally clients, double seconds, LimiterStatus limit, int atService) throws IOException {
        second++;
        secondOfAct++;
        row.add(clients, seconds);
        if (secondOfAct > SETTLE_SECONDS && (act == Act.DROWNING || act == Act.THRIVING)) {
            (act == Act.DROWNING ? drowning : thriving).add(clients, seconds);
        }
        boolean recovered =
                act == Act.RECOVERING && limit.policy() == Policy.GRADIENT && atService < service.recoveredBelow();
        boolean over = recovered || secondOfAct >= act.seconds;
        if (over || secondOfAct % (act == Act.TIDES ? 5 : 2) == 0) {
            printRow(limit, atService);
        }
        if (!editNoticed && file.edited()) {
            editNoticed = true;
            enter(Act.TIDES, "You have edited the file, so the demo leaves it to you. The load swells and ebbs.");
        } else if (over) {
            nextAct(atService);
        }
        if (act == Act.TIDES) {
            load = 1.5 + Math.cos(2 * Math.PI * secondOfAct / TIDE_SECONDS + Math.PI / 3);
        }
    }

    private void nextAct(int atService) throws IOException {
        switch (act) {
            case CALM -> {
                load = service.rush();
                enter(
                        Act.DROWNING,
                        "2. A rush: " + count(100 * load) + "% of what the service can do, and still no limit.");
            }
            case DROWNING -> {
                file.switchToGradient();
                enter(
                        Act.RECOVERING,
                        "3. The demo changes one word in the file: `policy: gradient`. The service holds "
                                + count(atService) + " requests,\n   " + service.backlog() + ". The gateway "
                                + "refuses new ones until it has worked those off.");
            }
            case RECOVERING -> enter(Act.THRIVING, "4. The same rush, with the gradient finding the limit by itself.");
            case THRIVING, TIDES ->
                enter(
                        Act.TIDES,
                        "In the same rush, each second:\n" + summary("none", drowning) + summary("gradient", thriving)
                                + "\nNow the load swells and ebbs. Edit " + file.path()
                                + " and watch the dashboard.");
        }
    }

    private String summary(String policy, Stretch stretch) {
        return "  %-17s %4s served, %4s refused, %4s gave up; median latency %s\n"
                .formatted(
                        "policy: " + policy,
                        stretch.rate(Outcome.OK),
                        stretch.rate(Outcome.REFUSED),
                        stretch.rate(Outcome.LATE),
                        stretch.median(service.clientsWait()));
    }

    private void enter(Act next, String announcement) {
        act = next;
        secondOfAct = 0;
        say(announcement);
    }

    void say(String text) {
        out.println();
        text.lines().forEach(out::println);
        out.flush();
        rowsSinceHeading = 0;
    }

    private void printRow(LimiterStatus limit, int atService) {
        if (rowsSinceHeading++ % ROWS_A_HEADING == 0) {
            out.printf(
                    ROW,
                    "time",
                    "policy",
                    "sent/s",
                    "ok/s",
                    "503/s",
                    "late/s",
                    "latency",
                    "limit",
                    "at service",
                    streamsColumn("streaming"));
        }
        out.printf(
                ROW,
                "%d:%02d".formatted(second / 60, second % 60),
                limit.policy().name().toLowerCase(Locale.ROOT),
                count(rate()),
                row.rate(Outcome.OK),
                row.rate(Outcome.REFUSED),
                row.rate(Outcome.LATE),
                row.median(service.clientsWait()),
                limit.policy() == Policy.NONE ? "-" : count(limit.limit()),
                count(atService),
                streamsColumn(limit.policy() == Policy.NONE ? "-" : count(limit.streaming())));
        out.flush();
        row = new Stretch();
    }

    private String streamsColumn(String text) {
        return service.streams() ? " %10s".formatted(text) : "";
    }
}
