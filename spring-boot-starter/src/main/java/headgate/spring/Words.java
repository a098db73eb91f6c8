package headgate.spring;

import java.util.Locale;

/** Constants as the gateway spells them in bodies, labels and its status. */
final class Words {
    private Words() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
