package headgate.perf.rig;

import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/**
 * Spring Cloud Gateway as it comes. Its arguments are a port, the service's URL, and perhaps a file of routes to use in
 * place of one route for everything.
 */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
final class StockSpringGateway {
    private StockSpringGateway() {}

    static void main(String[] arguments) {
        String route = "--spring.cloud.gateway.server.webflux.routes[0].";
        List<String> options = new ArrayList<>(List.of("--server.address=127.0.0.1", "--server.port=" + arguments[0]));
        options.addAll(
                arguments.length > 2
                        ? List.of("--spring.config.location=file:" + arguments[2])
                        : List.of(route + "id=all", route + "uri=" + arguments[1], route + "predicates[0]=Path=/**"));
        SpringApplication.run(StockSpringGateway.class, options.toArray(String[]::new));
    }
}
