package headgate.loom;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each package uses only those before it in the order that docs/architecture.md gives. */
class PackageOrderTest {
    private static final List<String> ORDER = List.of(
            "headgate.loom.io",
            "headgate.loom.client",
            "headgate.loom.server",
            "headgate.loom.call",
            "headgate.loom.undertow",
            "headgate.loom");

    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("headgate.loom");

    @Test
    void everyPackageHasAPlaceInTheOrder() {
        classes().should().resideInAnyPackage(ORDER.toArray(String[]::new)).check(ENGINE);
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
                    .check(ENGINE);
        }
    }

    @Test
    void theServersSideKnowsNothingOfTheClients() {
        noClasses()
                .that()
                .resideInAPackage("headgate.loom.server")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("headgate.loom.client")
                .check(ENGINE);
    }
}
