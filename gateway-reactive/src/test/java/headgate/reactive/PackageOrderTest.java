package headgate.reactive;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Each package uses only those below it, and only the top ones know of Spring. */
class PackageOrderTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("headgate.reactive");

    @Test
    void noPackageUsesAHigherOne() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("engine")
                .definedBy("headgate.reactive")
                .layer("boot")
                .definedBy("headgate.reactive.boot")
                .layer("spring")
                .definedBy("headgate.reactive.spring")
                .layer("call")
                .definedBy("headgate.reactive.call")
                .layer("client")
                .definedBy("headgate.reactive.client")
                .layer("server")
                .definedBy("headgate.reactive.server")
                .layer("io")
                .definedBy("headgate.reactive.io")
                .whereLayer("engine")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("boot")
                .mayOnlyBeAccessedByLayers("engine")
                .whereLayer("spring")
                .mayOnlyBeAccessedByLayers("engine", "boot")
                .whereLayer("call")
                .mayOnlyBeAccessedByLayers("spring")
                .whereLayer("client")
                .mayOnlyBeAccessedByLayers("call", "spring")
                .whereLayer("server")
                .mayOnlyBeAccessedByLayers("call", "spring")
                .ensureAllClassesAreContainedInArchitecture()
                .check(ENGINE);
    }

    @Test
    void theTransportKnowsNothingOfSpring() {
        noClasses()
                .that()
                .resideOutsideOfPackages("headgate.reactive", "headgate.reactive.boot", "headgate.reactive.spring")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "reactor..")
                .check(ENGINE);
    }
}
