package headgate.core.http;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Which characters HTTP allows where. The engines' parsers differ in how much they let through. */
public final class Syntax {
    private static final boolean[] TOKEN = alphanumericsAnd("!#$%&'*+-.^_`|~");
    private static final boolean[] AUTHORITY = alphanumericsAnd("-._~%!$&'()*+;=:[]");

    /** Any number of this many digits fits a long. */
    private static final int MAX_LENGTH_DIGITS = 18;

    private Syntax() {}

    static boolean isToken(String text) {
        return !text.isEmpty() && allIn(TOKEN, text);
    }

    public static boolean isAuthority(String text) {
        return allIn(AUTHORITY, text);
    }

    /** RFC 9110, section 5.5. */
    static boolean isField(String name, String value) {
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if ((c < ' ' && c != '\t') || c == 0x7f) {
                return false;
            }
        }
        return isToken(name);
    }

    /** Text from the file as it is on the wire: one char for each byte of its UTF-8 form. */
    public static String bytesOf(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** An authority without its port or final dots, and in lower case. */
    public static String hostName(String authority) {
        int colon = authority.indexOf(':', authority.startsWith("[") ? authority.indexOf(']') : 0);
        int end = colon < 0 ? authority.length() : colon;
        while (end > 0 && authority.charAt(end - 1) == '.') {
            end--;
        }
        return authority.substring(0, end).toLowerCase(Locale.ROOT);
    }

    /** Servers in the CGI tradition read an underscore as a hyphen, so both spellings name one field. */
    public static boolean isSameName(String a, String b) {
        return a.length() == b.length() && a.replace('_', '-').equalsIgnoreCase(b.replace('_', '-'));
    }

    /** Returns -1 for anything but digits. */
    public static long contentLength(String value) {
        if (value.isEmpty() || value.length() > MAX_LENGTH_DIGITS) {
            return -1;
        }
        long length = 0;
        for (int i = 0; i < value.length(); i++) {
            int digit = value.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            length = length * 10 + digit;
        }
        return length;
    }

    private static boolean allIn(boolean[] allowed, String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= allowed.length || !allowed[c]) {
                return false;
            }
        }
        return true;
    }

    private static boolean[] alphanumericsAnd(String marks) {
        boolean[] allowed = new boolean[128];
        for (char c = 0; c < allowed.length; c++) {
            allowed[c] = Character.isLetterOrDigit(c) || marks.indexOf(c) >= 0;
        }
        return allowed;
    }
}
