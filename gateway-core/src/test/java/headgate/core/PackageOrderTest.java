package headgate.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each package uses only those before it in the order that docs/architecture.md gives. */
class PackageOrderTest {
    private static final List<String> ORDER = Stream.of(
                    "concurrent",
                    "config",
                    "http",
                    "routing",
                    "tls",
                    "upstream",
                    "config.yaml",
                    "observe",
                    "rate",
                    "body",
                    "call",
                    "gateway",
                    "tracing",
                    "metrics",
                    "admin",
                    "process.log",
                    "process")
            .map(name -> "headgate.core." + name)
            .toList();

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("headgate.core");

    @Test
    void everyPackageHasAPlaceInTheOrder() {
        classes().should().resideInAnyPackage(ORDER.toArray(String[]::new)).check(CORE);
    }

    @Test
    void noPackageUsesALaterOne() {
        for (int place = 0; place < ORDER.size() - 1; place++) {
            noClasses()
                    .that()
                    .resideInAPackage(ORDER.get(place))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ORDER.subList(place + 1, ORDER.size()).toArray(String[]::new))
                    .check(CORE);
        }
    }

    @Test
    void onlyTheHttp2HealthCheckUsesHttpCore() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Http2Check")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hc..")
                .check(CORE);
    }
}
