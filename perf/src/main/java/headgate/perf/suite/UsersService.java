package headgate.perf.suite;

import headgate.perf.load.OneRequest;
import headgate.perf.load.Request;
import headgate.perf.load.Target;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The service that a user wants measured, and the single requests that tell whether it is alive.
 *
 * @param origin its scheme, host and port
 * @param deadline when a client gives up
 */
public record UsersService(URI origin, List<Request> requests, Duration deadline) {
    /** How many of the requests are tried alone before any load. */
    private static final int MOST_TRIED = 20;

    /** An overloaded service gets this many pauses to work off its backlog. */
    private static final int PAUSES = 15;

    Target directly() {
        return new Target(origin, requests);
    }

    /** With the service's own Host, so that it sees the same requests as it does directly. */
    Target through(URI gateway, String prefix) {
        List<Request.Header> host = List.of(new Request.Header("Host", origin.getRawAuthority()));
        return new Target(
                gateway,
                requests.stream()
                        .map(request -> request.orHeaders(host).below(prefix))
                        .toList());
    }

    /** Throws unless each of the first requests gets a good answer. */
    void checkAnswers(Duration gap) throws IOException, InterruptedException {
        for (int i = 0; i < Math.min(MOST_TRIED, requests.size()); i++) {
            Optional<IOException> failure = tryAlone(requests.get(i));
            if (failure.isPresent()) {
                String which = requests.size() == 1 ? "a first request" : "request " + (i + 1) + " of the file";
                throw new IOException(
                        which + " to " + origin + " failed, so no load was sent: "
                                + failure.get().getMessage(),
                        failure.get());
            }
            Thread.sleep(gap);
        }
    }

    /**
     * Returns once it answers again after a load. A refused connection ends the wait, since the service is then down.
     */
    void awaitRecovery(String step, Duration pause) throws IOException, InterruptedException {
        for (int pauses = 0; ; pauses++) {
            Optional<IOException> failure = tryAlone(requests.getFirst());
            if (failure.isEmpty()) {
                return;
            }
            if (pauses == PAUSES || failure.get().getCause() instanceof ConnectException) {
                throw new IOException(
                        origin + " stopped answering (" + step + "): "
                                + failure.get().getMessage(),
                        failure.get());
            }
            Thread.sleep(pause);
        }
    }

    private Optional<IOException> tryAlone(Request request) {
        return OneRequest.failure(new Target(origin, List.of(request)), deadline);
    }
}
