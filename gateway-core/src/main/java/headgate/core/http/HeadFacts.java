package headgate.core.http;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one pass over a request's or a response's fields shows about its framing and its connection. */
final class HeadFacts implements FieldSink {
    private static final Pattern KEEP_ALIVE_TIMEOUT =
            Pattern.compile("(?i)(?:^|[,;])\\s*+timeout\\s*+=\\s*+\"?(\\d{1,9})\\b");

    /** The schemes that log a connection in. */
    private static final List<String> CONNECTION_SCHEMES = List.of("NTLM", "Negotiate", "Nego2", "Kerberos");

    /** True if a field is invalid, or the body's end could be found in two ways. */
    boolean malformed;

    int lines;
    int bytes;
    long length = -1;
    int lengths;
    boolean chunked;
    boolean close;
    boolean keepAlive;
    boolean upgrading;
    boolean wantsTrailers;
    boolean expectsContinue;
    boolean dated;
    boolean eventStream;
    boolean grpc;
    boolean logsIn;
    int keepAliveSeconds = -1;
    int hosts;

    @Nullable
    String host;

    @Nullable
    String upgrade;

    private @Nullable Set<String> connectionOptions;

    static HeadFacts of(Fields fields) {
        HeadFacts facts = new HeadFacts();
        fields.forEach(facts);
        return facts;
    }

    @Override
    public void add(String name, String value) {
        lines++;
        bytes += name.length() + value.length();
        malformed |= !Syntax.isField(name, value);
        switch (FieldKind.of(name)) {
            case HOST -> {
                hosts++;
                host = value;
            }
            case CONTENT_LENGTH -> addLengths(value);
            case TRANSFER_ENCODING -> {
                // No other coding is relayed: the next hop's framing is ours, and would hide it.
                malformed |= chunked || !value.equalsIgnoreCase("chunked");
                chunked = true;
            }
            case CONNECTION -> addConnectionOptions(value);
            case UPGRADE -> upgrade = upgrade == null ? value : upgrade + ", " + value;
            case TE -> wantsTrailers |= lists(value, "trailers");
            case EXPECT -> expectsContinue |= isContinue(value);
            case KEEP_ALIVE -> addKeepAlive(value);
            case AUTHORIZATION -> logsIn |= hasConnectionScheme(value.trim());
            case DATE -> dated = true;
            case CONTENT_TYPE -> {
                eventStream = value.regionMatches(true, 0, "text/event-stream", 0, 17);
                grpc = Grpc.isContentType(value);
            }
            default -> {}
        }
    }

    private void addKeepAlive(String value) {
        Matcher timeout = KEEP_ALIVE_TIMEOUT.matcher(value);
        if (timeout.find()) {
            keepAliveSeconds = Integer.parseInt(timeout.group(1));
        }
    }

    private static boolean hasConnectionScheme(String credentials) {
        for (String scheme : CONNECTION_SCHEMES) {
            if (credentials.regionMatches(true, 0, scheme, 0, scheme.length())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isContinue(String expectation) {
        return expectation.equalsIgnoreCase("100-continue");
    }

    /** True if the Connection field names this one, which makes it stop here (RFC 9110, section 7.6.1). */
    boolean isConnectionOption(String name) {
        return connectionOptions != null && connectionOptions.contains(name);
    }

    boolean isPersistent(Protocol protocol) {
        return !close && (protocol != Protocol.HTTP_1_0 || keepAlive);
    }

    /** One length may be repeated, as lines or as a list (RFC 9110, section 8.6). */
    private void addLengths(String value) {
        for (int start = 0, end; start <= value.length(); start = end + 1) {
            int comma = value.indexOf(',', start);
            end = comma < 0 ? value.length() : comma;
            long stated = Syntax.contentLength(value.substring(start, end).trim());
            malformed |= stated < 0 || (length >= 0 && stated != length);
            length = stated;
            lengths++;
        }
    }

    private void addConnectionOptions(String value) {
        for (int start = 0, end; start < value.length(); start = end + 1) {
            int comma = value.indexOf(',', start);
            end = comma < 0 ? value.length() : comma;
            addConnectionOption(value.substring(start, end).trim());
        }
    }

    private void addConnectionOption(String option) {
        if (option.equalsIgnoreCase("keep-alive")) {
            keepAlive = true;
        } else if (option.equalsIgnoreCase("close")) {
            close = true;
        } else if (option.equalsIgnoreCase("upgrade")) {
            upgrading = true;
        } else {
            if (connectionOptions == null) {
                connectionOptions = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            }
            connectionOptions.add(option);
        }
    }

    private static boolean lists(String value, String member) {
        for (String each : value.split(",", -1)) {
            if (each.trim().equalsIgnoreCase(member)) {
                return true;
            }
        }
        return false;
    }
}
