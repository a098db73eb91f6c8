package headgate.perf.rig;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Spring Cloud Gateway as it comes, with one route. Its arguments are a port and the service's URL. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
final class StockSpringGateway {
    private StockSpringGateway() {}

    static void main(String[] arguments) {
        String route = "--spring.cloud.gateway.server.webflux.routes[0].";
        SpringApplication.run(
                StockSpringGateway.class,
                "--server.address=127.0.0.1",
                "--server.port=" + arguments[0],
                route + "id=all",
                route + "uri=" + arguments[1],
                route + "predicates[0]=Path=/**");
    }
}
