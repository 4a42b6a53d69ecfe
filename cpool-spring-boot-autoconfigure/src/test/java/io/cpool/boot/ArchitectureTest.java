package io.cpool.boot;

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
                .definedBy(ROOT + ".actuate")
                .layer("aot")
                .definedBy(ROOT + ".aot")
                .layer("datasource")
                .definedBy(ROOT + ".datasource")
                .layer("mail")
                .definedBy(ROOT + ".mail")
                .layer("metrics")
                .definedBy(ROOT + ".metrics")
                .layer("registry")
                .definedBy(ROOT + ".registry")
                .layer("properties")
                .definedBy(ROOT + ".properties")
                .whereLayer("actuate")
                .mayOnlyAccessLayers("registry", "properties")
                .whereLayer("datasource")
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
    void onlyTheCoresApiIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.cpool..internal..")
                .check(STARTER);
    }

    @Test
    void poolsWorkWithoutTheOptionalLibraries() {
        noClasses()
                .that()
                .resideInAnyPackage(ROOT + ".properties", ROOT + ".registry", ROOT + ".aot")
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
