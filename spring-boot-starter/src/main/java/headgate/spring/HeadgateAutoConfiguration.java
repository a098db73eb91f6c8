package headgate.spring;

import headgate.limits.LeaseStore;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.cloud.gateway.config.GatewayProperties;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Builds the limits of {@code headgate.limits}, and attaches them to whichever web stack the application has. */
@AutoConfiguration
@EnableConfigurationProperties(HeadgateProperties.class)
public final class HeadgateAutoConfiguration {
    @Bean
    HeadgateLimits headgateLimits(
            HeadgateProperties properties,
            ObjectProvider<BulkheadRegistry> bulkheads,
            ObjectProvider<LeaseStore> store,
            ObjectProvider<RequestThreads> threads) {
        return new HeadgateLimits(
                properties,
                bulkheads.getIfUnique(),
                store.getIfUnique(),
                threads.getIfAvailable(() -> RequestThreads.UNBOUNDED));
    }

    /** @param servletPath what the actuator's paths begin with, beyond the context path */
    private static PathTable<NamedLimit> byPath(HeadgateLimits limits, Environment environment, String servletPath) {
        PathTable<NamedLimit> table = new PathTable<>();
        for (NamedLimit limit : limits.all()) {
            try {
                limit.settings.paths().forEach(path -> table.put(path, limit));
            } catch (IllegalArgumentException e) {
                throw new InvalidConfigurationPropertyValueException(
                        "headgate.limits." + limit.name + ".paths", limit.settings.paths(), e.getMessage());
            }
        }
        // A health probe that is refused under overload would get the application restarted.
        String actuator = StringUtils.trimTrailingCharacter(
                environment.getProperty("management.endpoints.web.base-path", "/actuator"), '/');
        String prefix = StringUtils.trimTrailingCharacter(servletPath, '/');
        table.exempt(prefix + (actuator.isEmpty() ? "/health" : actuator) + "/**");
        if (environment.getProperty("management.endpoint.health.probes.add-additional-paths", Boolean.class, false)) {
            table.exempt(prefix + "/livez");
            table.exempt(prefix + "/readyz");
        }
        return table;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnBooleanProperty(name = "headgate.enabled", matchIfMissing = true)
    static class Servlet {
        @Bean
        RequestThreads headgateRequestThreads(Environment environment) {
            return RequestThreads.of(environment);
        }

        @Bean
        ServletLimitFilter headgateFilter(
                HeadgateLimits limits, HeadgateProperties properties, Environment environment) {
            String servletPath = environment.getProperty("spring.mvc.servlet.path", "");
            return new ServletLimitFilter(byPath(limits, environment, servletPath), properties.filterOrder());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnBooleanProperty(name = "headgate.enabled", matchIfMissing = true)
    static class Reactive {
        @Bean
        WebLimitFilter headgateFilter(HeadgateLimits limits, HeadgateProperties properties, Environment environment) {
            return new WebLimitFilter(byPath(limits, environment, ""), properties.filterOrder());
        }
    }

    /** Present even when the limits are off, since a route that names an unknown filter stops the gateway. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(GatewayFilter.class)
    static class CloudGateway {
        @Bean
        HeadgateGatewayFilterFactory headgateGatewayFilterFactory(
                HeadgateLimits limits, HeadgateProperties properties, ObjectProvider<GatewayProperties> routes) {
            var factory = new HeadgateGatewayFilterFactory(limits, properties.enabled());
            routes.ifAvailable(factory::checkNames);
            return factory;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class Metrics {
        @Bean
        MeterBinder headgateMeters(HeadgateLimits limits) {
            return registry -> limits.all().forEach(limit -> LimitMeters.bind(limit, registry));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class Actuator {
        @Bean
        @ConditionalOnAvailableEndpoint
        HeadgateEndpoint headgateEndpoint(HeadgateLimits limits) {
            return new HeadgateEndpoint(limits);
        }
    }
}
