package headgate.core.upstream;

import headgate.core.config.ServerUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** One server of a pool, and what is known of its health. It outlasts reloads for as long as the pool lists it. */
public final class Server {
    /** A check may be lost to one slow moment, so it takes two in a row. */
    private static final int FAILED_CHECKS_TO_LEAVE = 2;

    /** Each answer moves the failure share this far, so it reflects the last dozen or so. */
    private static final double FAILURE_SMOOTHING = 0.125;

    /** Below this share, fast failures barely lower a server's in-flight count. One failure alone stays below it. */
    private static final double SUSPECT_FAILURE_SHARE = 0.2;

    /** A server needs some traffic to show that it has recovered. */
    private static final double LEAST_WEIGHT = 0.05;

    private static final System.Logger LOG = System.getLogger(Server.class.getName());

    final ServerUrl source;
    final AtomicBoolean checking = new AtomicBoolean();
    final Speed speed = new Speed();
    final SignsOfLife signsOfLife = new SignsOfLife();
    private final String url;
    private final String hostField;
    /** One number, not an adder: least-requests reads it for several servers on every call. */
    private final AtomicInteger inFlight = new AtomicInteger();

    private final AtomicInteger failuresInARow = new AtomicInteger();
    private final AtomicInteger cutsInARow = new AtomicInteger();
    private final AtomicInteger failedChecks = new AtomicInteger();

    private volatile List<Endpoint> endpoints;
    private final AtomicBoolean faultLogged = new AtomicBoolean();
    private volatile boolean ejected;
    private volatile long ejectedUntil;
    private volatile boolean warming;
    private volatile long warmingSince;

    /** Unlike the runs of failures, this outlasts an ejection. */
    private volatile boolean lastCallFailed;

    /** Updated without a lock: a lost update is one answer fewer in an estimate. */
    private volatile double failureShare;

    Server(ServerUrl source, String url, List<Endpoint> endpoints) {
        this.source = source;
        this.url = url;
        this.endpoints = endpoints;
        String authority = source.authority();
        boolean defaultPort = source.port() == (source.secure() ? 443 : 80);
        this.hostField = defaultPort ? authority.substring(0, authority.lastIndexOf(':')) : authority;
    }

    public String url() {
        return url;
    }

    /** The Host field that names this server. */
    public String hostField() {
        return hostField;
    }

    /** The address to try first. */
    public Endpoint endpoint() {
        return endpoints.getFirst();
    }

    /** Each address of the server's name, in the order in which to try them. */
    public List<Endpoint> endpoints() {
        return endpoints;
    }

    synchronized void moveTo(List<Endpoint> next) {
        endpoints = next;
    }

    /** Puts first an address that took a connection when others did not. */
    public synchronized void prefer(Endpoint reached) {
        List<Endpoint> next = new ArrayList<>(endpoints);
        if (next.remove(reached)) {
            next.addFirst(reached);
            endpoints = List.copyOf(next);
        }
    }

    public int inFlight() {
        return inFlight.get();
    }

    public int idleConnections() {
        return endpoints.stream().mapToInt(each -> (int) each.idleCount.used()).sum();
    }

    public void enter() {
        inFlight.incrementAndGet();
    }

    public void exit() {
        inFlight.decrementAndGet();
    }

    /** Notes a response head. A 5xx shows that the server answers, so it never counts towards ejection. */
    public void answered(int status) {
        if (failuresInARow.get() != 0) {
            failuresInARow.set(0);
        }
        if (faultLogged.get()) {
            faultLogged.set(false);
        }
        if (lastCallFailed) {
            lastCallFailed = false;
        }
        noteOutcome(status >= 500);
    }

    public void tlsFailed(String pool, Throwable cause) {
        logFault(pool, "TLS to " + url + " failed: " + cause);
    }

    public void socketFailed(String pool, Throwable cause) {
        logFault(pool, "cannot connect to " + url + "; is the server running, and may this user write there? " + cause);
    }

    public void speaksNoHttp2(String pool, Throwable cause) {
        logFault(pool, url + " does not speak HTTP/2, which the pool's protocol asks for: " + cause.getMessage());
    }

    public void speaksNoHttp1(String pool) {
        logFault(
                pool,
                url
                        + " did not answer in valid HTTP/1.1; if it speaks only HTTP/2, as gRPC servers do, set protocol: http2");
    }

    /** Logs once until the server answers again. */
    private void logFault(String pool, String fault) {
        if (faultLogged.compareAndSet(false, true)) {
            LOG.log(System.Logger.Level.WARNING, () -> "Pool " + pool + ": " + fault);
        }
    }

    /** Notes that a real request is being answered: its head after so long, or with 0 a piece of its body. */
    public void working(long latencyNanos) {
        signsOfLife.heard(latencyNanos);
    }

    /** Notes how long a call waited on this server. A quick error is no sign of speed, and is not noted. */
    public void took(long latencyNanos, long now) {
        speed.add(latencyNanos, now);
    }

    /** Notes the last byte of a response. */
    public void finishedBody() {
        if (cutsInARow.get() != 0) {
            cutsInARow.set(0);
        }
    }

    /** Notes a response that broke off. Its head has not ended the run of failures, whose length this returns. */
    int cutBody() {
        noteOutcome(true);
        return cutsInARow.incrementAndGet() + failuresInARow.get();
    }

    /** Notes an attempt that got no response, and returns how many in a row have failed. */
    int failed() {
        lastCallFailed = true;
        noteOutcome(true);
        return failuresInARow.incrementAndGet() + cutsInARow.get();
    }

    private void noteOutcome(boolean failure) {
        double share = failureShare;
        if (failure || share > 0.001) {
            failureShare = share + FAILURE_SMOOTHING * ((failure ? 1 : 0) - share);
        }
    }

    /** True if the last call got no response, or a good part of the last dozen got a 5xx or were cut. */
    public boolean isFailing() {
        return lastCallFailed || failureShare >= SUSPECT_FAILURE_SHARE;
    }

    public boolean passesChecks() {
        return failedChecks.get() < FAILED_CHECKS_TO_LEAVE;
    }

    /** Returns true if this check changed whether the server is used. */
    boolean checked(boolean passed, long now) {
        boolean before = passesChecks();
        failedChecks.updateAndGet(count -> passed ? 0 : Math.min(count + 1, FAILED_CHECKS_TO_LEAVE));
        if (passed && !before) {
            lastCallFailed = false;
            startAfresh(now);
        }
        return before != passesChecks();
    }

    public boolean isUsable(long now) {
        return passesChecks() && !isEjected(now);
    }

    public boolean isEjected(long now) {
        return ejected && now - ejectedUntil < 0;
    }

    void eject(long until) {
        ejectedUntil = until;
        ejected = true;
        startAfresh(until);
    }

    void startAfresh(long since) {
        failuresInARow.set(0);
        cutsInARow.set(0);
        failureShare = 0;
        warmingSince = since;
        warming = true;
    }

    /** The part of an even share that slow start allows, up to 1. */
    double warmth(long now, long slowStartNanos) {
        long age = now - warmingSince;
        return !warming || age >= slowStartNanos ? 1 : Math.max(LEAST_WEIGHT, (double) age / slowStartNanos);
    }

    /** The part of an even share that recent failures allow, up to 1. */
    double reliability() {
        double share = failureShare;
        return share < SUSPECT_FAILURE_SHARE ? 1 : Math.max(LEAST_WEIGHT, 1 - share);
    }
}
