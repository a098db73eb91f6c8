package headgate.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import headgate.limits.LimiterStatus;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A real Boot application on a real port, whose requests end when the test says so. */
final class App implements AutoCloseable {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    final ConfigurableApplicationContext context;
    final Service service;
    final int port;

    App(WebApplicationType type, String yaml, String... properties) {
        context = new SpringApplicationBuilder(Service.class)
                .web(type)
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "server.shutdown=immediate",
                        "spring.main.banner-mode=off",
                        "logging.level.root=off",
                        "management.endpoints.web.exposure.include=headgate,health,prometheus",
                        "spring.cloud.gateway.server.webflux.enabled=false",
                        // With both on the class path, WebFlux would run on Tomcat.
                        "spring.autoconfigure.exclude="
                                + "org.springframework.boot.tomcat.autoconfigure.reactive.TomcatReactiveWebServerAutoConfiguration")
                .properties(properties)
                .initializers(
                        started -> started.getEnvironment().getPropertySources().addFirst(source(yaml)))
                .run();
        service = context.getBean(Service.class);
        port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    static PropertySource<?> source(String yaml) {
        try {
            return new YamlPropertySourceLoader()
                    .load("test", new ByteArrayResource(yaml.getBytes(UTF_8)))
                    .getFirst();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    CompletableFuture<HttpResponse<String>> send(String path, String... header) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofMinutes(1));
        if (header.length > 0) {
            request.headers(header);
        }
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> post(String path, String body) throws IOException, InterruptedException {
        return client.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> get(String path) {
        return send(path).join();
    }

    /** A client that the test can make leave. */
    Socket open(String path) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(("GET " + path + " HTTP/1.1\r\nHost: app\r\n\r\n").getBytes(UTF_8));
        return socket;
    }

    LimiterStatus status(String limit) {
        return context.getBean(HeadgateLimits.class).limiter(limit).status();
    }

    void awaitCounts(String limit, int inFlight, int queued) {
        until(() -> status(limit).inFlight() == inFlight && status(limit).queued() == queued);
    }

    void awaitBegun(String job) {
        until(() -> service.begun.contains(job));
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(5)).until(condition);
    }

    @Override
    public void close() {
        client.shutdownNow();
        context.close();
    }

    /** Knows nothing of Headgate. Any first segment will do, so that each test has a limit of its own. */
    @EnableAutoConfiguration
    @RestController
    static class Service {
        final List<String> begun = new CopyOnWriteArrayList<>();
        private final Map<String, CompletableFuture<String>> jobs = new ConcurrentHashMap<>();

        void finish(String job) {
            result(job).complete(job);
        }

        private CompletableFuture<String> result(String job) {
            return jobs.computeIfAbsent(job, _ -> new CompletableFuture<>());
        }

        @GetMapping("/*/job/{job}")
        CompletableFuture<String> job(@PathVariable String job) {
            begun.add(job);
            return result(job).copy();
        }

        @GetMapping("/*/quick")
        String quick() {
            return "quick";
        }

        @GetMapping("/*/broken")
        String broken() {
            throw new IllegalStateException("broken");
        }

        @GetMapping("/*/broken-later")
        CompletableFuture<String> brokenLater() {
            return CompletableFuture.supplyAsync(this::broken);
        }

        @GetMapping("/*/missing")
        String missing() {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        }

        @GetMapping(path = "/*/events/{job}", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
        Flux<String> events(@PathVariable String job) {
            return Flux.concat(Mono.just("first"), Mono.fromFuture(job(job)));
        }

        @GetMapping(path = "/*/tokens/{job}", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
        Flux<String> tokens(@PathVariable String job) {
            return Flux.interval(Duration.ofMillis(20))
                    .onBackpressureDrop()
                    .map(_ -> "token")
                    .takeUntilOther(Mono.fromFuture(job(job)));
        }

        @PostMapping("/*/echo")
        String echo(@RequestBody String body) {
            return body;
        }

        @Bean
        static BulkheadRegistry bulkheads() {
            BulkheadRegistry registry = BulkheadRegistry.ofDefaults();
            registry.bulkhead(
                    "db", BulkheadConfig.custom().maxConcurrentCalls(1).build());
            return registry;
        }
    }
}
