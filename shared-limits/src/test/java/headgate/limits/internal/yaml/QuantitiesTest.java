package headgate.limits.internal.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantitiesTest {
    private static final Form<Long> SIZE = Quantities.size(0, 1L << 60);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2s         | PT2S      | 2s
            2000ms     | PT2S      | 2s
            2 S        | PT2S      | 2s
            2 seconds  | PT2S      | 2s
            1.5s       | PT1.5S    | 1500ms
            .5h        | PT30M     | 30m
            1m30s      | PT90S     | 90s
            1 h 5 min  | PT65M     | 65m
            250us      | PT0.00025S | 250us
            0          | PT0S      | 0s
            """)
    void readsTimes(String text, Duration time, String printed) {
        assertThat(Quantities.DELAY.read(text)).isEqualTo(time);
        assertThat(Quantities.DELAY.write(time)).isEqualTo(printed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2       | write 2s or 2ms
            -1s     | negative
            0s      | the least is 1ms
            366d    | the most is 365d
            1,5s    | not a time
            1m30    | not a time
            1 000ms | not a time
            1s1s    | not a time
            2 weeks | not a time
            """)
    void refusesTimeouts(String text, String why) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Quantities.TIMEOUT.read(text))
                .withMessageContaining(why);
    }

    @ParameterizedTest
    @CsvSource({"512,512", "32KiB,32768", "32 kib,32768", "32k,32768", "32Ki,32768", "32KB,32000", "1.5MiB,1572864"})
    void readsSizes(String text, long bytes) {
        assertThat(SIZE.read(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"10%,0.1", "12.5 %,0.125", "0.1,0.1", "0,0", "100%,1"})
    void readsShares(String text, double share) {
        assertThat(Quantities.SHARE.read(text)).isEqualTo(share);
    }

    @ParameterizedTest
    @CsvSource({"1,such as 1%", "10,such as 10%", "101%,the most is 100%", "ten,not a percentage"})
    void refusesShares(String text, String why) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Quantities.SHARE.read(text))
                .withMessageContaining(why);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"16|16", "+16|16", "016|16", "16.0|16", "5_000|5000", "5,000|5000", "5 000|5000"})
    void readsWholeNumbers(String text, int number) {
        assertThat(Form.atLeast(1).read(text)).isEqualTo(number);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"5.000|whole", "1.5|whole", "1,5|whole", "0x10|whole", "0|least is 1", "3000000000|too large"})
    void refusesWholeNumbers(String text, String why) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Form.atLeast(1).read(text))
                .withMessageContaining(why);
    }

    @Property(seed = "1", tries = 300)
    void aPrintedTimeReadsBack(@ForAll @LongRange(max = 31_536_000_000_000_000L) long nanos) {
        Duration time = Duration.ofNanos(nanos);
        assertThat(Quantities.DELAY.read((String) Quantities.DELAY.write(time))).isEqualTo(time);
    }

    @Property(seed = "2", tries = 300)
    void theTermsOfATimeAddUp(
            @ForAll @IntRange(max = 999) int hours,
            @ForAll @IntRange(max = 999) int minutes,
            @ForAll @IntRange(max = 99_999) int millis) {
        assertThat(Quantities.DELAY.read(hours + "h" + minutes + " m " + millis + "MS"))
                .isEqualTo(Duration.ofHours(hours).plusMinutes(minutes).plusMillis(millis));
    }

    @Property(seed = "3", tries = 300)
    void aPrintedSizeReadsBack(@ForAll @LongRange(max = 1 << 20) long count, @ForAll @IntRange(max = 40) int shift) {
        assertThat(SIZE.read((String) SIZE.write(count << shift))).isEqualTo(count << shift);
    }

    @Property(seed = "4", tries = 1000)
    void anyTextIsReadForGoodOrRefusedInOurWords(
            @ForAll @StringLength(max = 6) @Chars({'0', '1', '9', '.', ' ', '-', 'm', 's', 'K', 'i', 'B', '%', 'e'})
                    String text) {
        for (Form<?> form : List.of(Quantities.DELAY, SIZE, Quantities.SHARE, Form.atLeast(0))) {
            readsForGoodOrRefuses(form, text);
        }
    }

    private static <T> void readsForGoodOrRefuses(Form<T> form, String text) {
        T value;
        try {
            value = form.read(text);
        } catch (IllegalArgumentException e) {
            assertThat(e).isExactlyInstanceOf(IllegalArgumentException.class).hasMessageMatching("(is|has) .*");
            return;
        }
        assertThat(form.read(form.write(value).toString())).isEqualTo(value);
    }
}
