package headgate.spring;

import org.springframework.boot.WebApplicationType;

class WebFluxTest extends WebStackContract {
    @Override
    WebApplicationType type() {
        return WebApplicationType.REACTIVE;
    }
}
