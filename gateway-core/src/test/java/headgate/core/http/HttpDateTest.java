package headgate.core.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HttpDateTest {
    @Test
    void dayHasTwoDigits() {
        assertThat(HttpDate.format(0)).isEqualTo("Thu, 01 Jan 1970 00:00:00 GMT");
        assertThat(HttpDate.format(9 * 86400)).isEqualTo("Sat, 10 Jan 1970 00:00:00 GMT");
    }
}
