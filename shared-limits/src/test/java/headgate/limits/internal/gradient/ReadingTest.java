package headgate.limits.internal.gradient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ReadingTest {
    private static final Latency TARGET = new Latency(200, 0);

    private static Reading reading(double latency, double held, int level) {
        return new Reading(new Latency(latency, 0), latency, held, level, level, 100, false);
    }

    @Test
    void plainCallsAtTwiceTheTargetAreTwiceTooMany() {
        assertThat(reading(400, 400, 60).levelFor(TARGET)).isCloseTo(30, within(0.01));
    }

    @Test
    void streamsAreTooManyOnlyByTheShareOfTheirTimeThatTheyQueue() {
        assertThat(reading(400, 4000, 60).levelFor(TARGET)).isCloseTo(57, within(0.01));
    }

    @Test
    void aRoundOfStreamsIsThoseThatHaveYetToShowTheirLatency() {
        assertThat(reading(400, 4000, 60).round(60)).isCloseTo(6, within(0.01));
    }

    @Test
    void aLimitIsFullAtTheWholeNumberThatItAdmits() {
        assertThat(reading(200, 200, 1).fills(1.44)).isTrue();
        assertThat(reading(200, 200, 2).fills(2.47)).isTrue();
        assertThat(reading(200, 200, 2).fills(2.6)).isFalse();
    }
}
