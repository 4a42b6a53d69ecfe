package io.cpool.boot;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "io.cpool.boot";
    private static final JavaClasses STARTER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    @Test
    void theRootHoldsOnlyTheAutoConfigurationsAndDocumentedTypes() {
        assertThat(STARTER.getPackage(ROOT).getClasses())
                .filteredOn(type -> type.isTopLevelClass() && !type.isArray())
                .extracting(JavaClass::getSimpleName)
                .containsOnly(
                        "CpoolAutoConfiguration",
                        "CpoolDataSourceAutoConfiguration",
                        "CpoolMailAutoConfiguration",
                        "CpoolRegistry",
                        "MeterNames",
                        "PoolMetrics",
                        "package-info");
    }

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("root")
                .definedBy(ROOT)
                .layer("actuate")
                .definedBy(ROOT + ".internal.actuate")
                .layer("aot")
                .definedBy(ROOT + ".internal.aot")
                .layer("datasource")
                .definedBy(ROOT + ".internal.datasource")
                .layer("replicas")
                .definedBy(ROOT + ".internal.replicas")
                .layer("mail")
                .definedBy(ROOT + ".internal.mail")
                .layer("metrics")
                .definedBy(ROOT + ".internal.metrics")
                .layer("registry")
                .definedBy(ROOT + ".internal.registry")
                .layer("properties")
                .definedBy(ROOT + ".internal.properties")
                .whereLayer("actuate")
                .mayOnlyAccessLayers("registry", "properties")
                .whereLayer("datasource")
                .mayOnlyAccessLayers("replicas", "registry", "properties")
                .whereLayer("replicas")
                .mayOnlyAccessLayers("registry", "properties")
                .whereLayer("metrics")
                .mayOnlyAccessLayers("registry", "properties")
                .whereLayer("mail")
                .mayOnlyAccessLayers("properties")
                .whereLayer("aot")
                .mayOnlyAccessLayers("properties")
                .whereLayer("registry")
                .mayOnlyAccessLayers("properties")
                .whereLayer("properties")
                .mayNotAccessAnyLayer()
                .check(STARTER);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.cpool.(**)").should().beFreeOfCycles().check(STARTER);
    }

    /** The module is compiled on the class path, where javac does not see what the core exports. */
    @Test
    void onlyWhatTheCoreExportsIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("io.cpool..internal..")
                        .and(resideOutsideOfPackages(
                                ROOT + "..", "io.cpool.jdbc.internal.options", "io.cpool.jdbc.internal.replicas")))
                .check(STARTER);
    }

    @Test
    void poolsWorkWithoutTheOptionalLibraries() {
        noClasses()
                .that()
                .resideInAnyPackage(ROOT + ".internal.properties", ROOT + ".internal.registry", ROOT + ".internal.aot")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.micrometer..",
                        "org.springframework.boot.actuate..",
                        "org.springframework.boot.health..",
                        "org.springframework..jdbc..")
                .check(STARTER);
    }

    @Test
    void eachClassKeepsItsStateToItself() {
        fields().that()
                .areNotStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .bePrivate()
                .check(STARTER);
    }

    @Test
    void eachPackageIsNullMarked() {
        assertThat(STARTER).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }
}
