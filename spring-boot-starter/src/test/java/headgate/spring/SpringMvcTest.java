package headgate.spring;

import org.springframework.boot.WebApplicationType;

class SpringMvcTest extends WebStackContract {
    @Override
    WebApplicationType type() {
        return WebApplicationType.SERVLET;
    }
}
