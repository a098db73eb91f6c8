package headgate.loom.client;

import headgate.core.call.Deadlines;
import headgate.core.call.Failure;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.Trailers;
import headgate.loom.io.Alarm;
import headgate.loom.io.FieldList;
import headgate.loom.io.FieldNames;
import headgate.loom.io.TransferException;
import io.undertow.server.Connectors;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpContinue;
import io.undertow.util.HeaderMap;
import io.undertow.util.HeaderValues;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import io.undertow.util.Methods;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.xnio.channels.StreamSinkChannel;
import org.xnio.channels.StreamSourceChannel;

/**
 * Undertow's exchange as a call uses it. Nothing here waits: when a read or a write cannot go on, the call's alarm is
 * rung once it can.
 */
public abstract class ClientExchange {
    /** Undertow's header map holds no more values for one name. */
    private static final int MAX_VALUES = Byte.MAX_VALUE;

    /** Undertow needs a status line to fit one buffer. */
    private static final int MAX_PHRASE = 1024;

    public final HttpServerExchange undertow;
    public final Client client;
    private SentHead head;
    private @Nullable StreamSourceChannel source;
    private @Nullable StreamSinkChannel sink;
    private volatile @Nullable Alarm alarm;
    private volatile boolean awaitsRoom;
    private volatile @Nullable HandlerPace handlerPace;
    private final AtomicBoolean complete = new AtomicBoolean();

    ClientExchange(HttpServerExchange undertow, Client client, SentHead head) {
        this.undertow = undertow;
        this.client = client;
        this.head = head;
        undertow.setRequestMethod(head.method().equals("HEAD") ? Methods.HEAD : Methods.GET);
        undertow.addExchangeCompleteListener((_, next) -> {
            if (complete.compareAndSet(false, true)) {
                completed(next::proceed);
            }
        });
    }

    /** Adds a line to one of Undertow's maps. One that has no room joins the line before it (RFC 9110, 5.3). */
    public static void addJoining(HeaderMap map, String name, String value) {
        HttpString key = FieldNames.key(name);
        boolean cookie = key.equals(Headers.COOKIE);
        if (map.count(key) < (cookie ? 1 : MAX_VALUES)) {
            map.add(key, value);
        } else {
            HeaderValues values = map.get(key);
            values.set(values.size() - 1, values.getLast() + (cookie ? "; " : ", ") + value);
        }
    }

    public SentHead head() {
        return head;
    }

    /** Undertow's handlers have the exchange until a call claims it. The client is held to the same pace there. */
    public void enterHandlers(Supplier<Deadlines> rules) {
        handlerPace = new HandlerPace(rules);
    }

    /** The handlers have left the request like this. */
    public void leaveHandlers(SentHead changed) {
        head = changed;
    }

    /** From now on a call drives the exchange, and must end it with {@link #finish} or {@link #abort}. */
    public void claim(Alarm callsAlarm) {
        alarm = callsAlarm;
    }

    /** True once the client has reset its connection or stream. */
    public abstract boolean gone();

    /** True once an HTTP/1 client has closed its connection, or only its half of it. */
    public abstract boolean endedInput();

    /** After {@link #endedInput}: makes the response's first write fail if the client has closed altogether. */
    public void probe() {}

    /** How many bytes of the response the client has taken. Only differences mean anything. */
    public abstract long sent();

    /** After a flush that did not finish: true if it is the client that holds the response back. */
    public abstract boolean blocked();

    /** False if a write is sure to take nothing. */
    public boolean takesMore() {
        return true;
    }

    /** The request's trailers, once its body has ended. */
    public abstract Fields trailers();

    /** Reads the request's body: 0 bytes if none have arrived, and -1 at its end. */
    public int read(ByteBuffer into) throws TransferException {
        if (source == null) {
            source = undertow.getRequestChannel();
        }
        int count;
        try {
            count = source == null ? -1 : source.read(into);
        } catch (TransferException e) {
            throw e;
        } catch (IOException e) {
            throw new TransferException(gone() ? Failure.CLIENT_GONE : Failure.BAD_REQUEST);
        }
        // Undertow also reports the end of a body that was cut.
        if (count < 0 && !bodyArrivedWhole()) {
            throw new TransferException(Failure.CLIENT_GONE);
        }
        return count;
    }

    /** Sends 100 Continue, unless it has been sent. */
    public void invite() {
        if (!HttpContinue.isContinueResponseSent(undertow)) {
            HttpContinue.markContinueResponseSent(undertow);
            sendContinue();
        }
    }

    /** Gives Undertow the response's head, which goes out with the first bytes or flush. */
    public void startResponse(int status, String phrase, Fields fields, Framing framing, boolean closes) {
        undertow.setStatusCode(status).setReasonPhrase(phrase.length() > MAX_PHRASE ? "" : phrase);
        HeaderMap map = undertow.getResponseHeaders();
        List<HttpString> setByHandlers = map.size() == 0 ? List.of() : keptNames(map);
        FieldList excess = new FieldList();
        fields.forEach((name, value) -> {
            HttpString key = FieldNames.key(name);
            HeaderValues earlier = map.get(key);
            if (earlier != null && earlier.size() == MAX_VALUES) {
                excess.add(name, value);
            } else if (earlier == null || !setByHandlers.contains(key)) {
                map.add(key, value);
            }
        });
        sink = openResponse(framing, closes, excess);
    }

    /** As under Undertow's own proxy, a field that a handler has set replaces the server's. Cookies add up. */
    private static List<HttpString> keptNames(HeaderMap map) {
        map.remove(Headers.CONTENT_LENGTH);
        map.remove(Headers.TRANSFER_ENCODING);
        List<HttpString> names = new ArrayList<>();
        for (HeaderValues values : map) {
            names.add(values.getHeaderName());
        }
        names.remove(Headers.SET_COOKIE);
        return names;
    }

    /** Writes as much of the body as Undertow takes. */
    public void write(ByteBuffer piece) throws TransferException {
        awaitsRoom = true;
        try {
            int count = 1;
            while (count > 0 && piece.hasRemaining() && takesMore()) {
                count = Objects.requireNonNull(sink).write(piece);
            }
        } catch (IOException e) {
            throw new TransferException(Failure.CLIENT_GONE);
        }
        awaitsRoom = piece.hasRemaining();
    }

    /** Returns true once all that was written has been sent. */
    public boolean flush() throws TransferException {
        awaitsRoom = true;
        try {
            awaitsRoom = !Objects.requireNonNull(sink).flush();
        } catch (IOException e) {
            throw new TransferException(Failure.CLIENT_GONE);
        }
        return !awaitsRoom;
    }

    /** Ends the response. It is still to be flushed. */
    public void endResponse(Fields trailers) throws TransferException {
        FieldList passed = new FieldList();
        Trailers.copy(trailers, passed);
        if (!passed.isEmpty()) {
            setTrailers(passed);
        }
        try {
            Objects.requireNonNull(sink).shutdownWrites();
        } catch (IOException e) {
            throw new TransferException(Failure.CLIENT_GONE);
        }
    }

    /** The response has been sent. What is left of the request is not wanted. */
    public abstract void finish();

    /** Cuts the response off, so that it cannot be taken for whole. */
    public abstract void abort();

    abstract boolean bodyArrivedWhole();

    /** How many bytes of the request's body have arrived. */
    public abstract long received();

    abstract void sendContinue();

    /** @param excess the lines that Undertow's map has no room for */
    abstract StreamSinkChannel openResponse(Framing framing, boolean closes, FieldList excess);

    abstract void setTrailers(FieldList trailers) throws TransferException;

    /** Undertow is done with the exchange, and goes on when {@code proceed} is run. */
    abstract void completed(Runnable proceed);

    boolean isClaimed() {
        return alarm != null;
    }

    /** Completes the exchange without Undertow's ending of the response, which would make a cut one look whole. */
    void terminate() {
        Connectors.terminateRequest(undertow);
        Connectors.terminateResponse(undertow);
    }

    /** Input has arrived, or the client has gone. */
    void ring() {
        Alarm.ringIfAny(alarm);
    }

    void ringIfAwaitingRoom() {
        if (awaitsRoom) {
            ring();
        }
    }

    void sweepHandlers() {
        HandlerPace pace = handlerPace;
        if (pace != null && isClaimed()) {
            // A handler may hold writes back by the clock, as response-rate-limit does.
            ringIfAwaitingRoom();
        } else if (pace != null && pace.isTooSlow(this)) {
            abort();
        }
    }
}
