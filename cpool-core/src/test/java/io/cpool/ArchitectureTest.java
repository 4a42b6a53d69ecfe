package io.cpool;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.properties.HasModifiers.Predicates.modifier;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .importUrl(
                    ConnectionPool.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void thePoolKnowsNothingOfJdbcOrSpring() {
        classes()
                .that()
                .resideInAPackage("io.cpool")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.cpool",
                        "io.cpool.internal..",
                        "java.lang..",
                        "java.util..",
                        "java.time",
                        "jdk.jfr",
                        "org.slf4j..",
                        "org.jspecify..")
                .check(CORE);
    }

    @Test
    void theJdbcAdapterUsesOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("io.cpool.jdbc..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.cpool").and(not(modifier(PUBLIC))))
                .orShould()
                .dependOnClassesThat()
                .resideOutsideOfPackages("io.cpool..", "java..", "javax..", "org.slf4j..", "org.jspecify..")
                .check(CORE);
    }

    @Test
    void theJdbcAdaptersInternalPackagesHaveNoCycles() {
        slices().matching("io.cpool.jdbc.internal.(*)")
                .should()
                .beFreeOfCycles()
                .check(CORE);
    }

    private static Stream<String> publicTypes(String packageName) {
        return CORE.stream()
                .filter(type -> type.getPackageName().equals(packageName) && isPublic(type))
                .map(type -> type.getName().substring(packageName.length() + 1));
    }

    private static boolean isPublic(JavaClass type) {
        return type.getModifiers().contains(PUBLIC)
                && type.getEnclosingClass().map(ArchitectureTest::isPublic).orElse(true);
    }

    @Test
    void thePublicTypesAreThoseIntended() {
        assertThat(publicTypes("io.cpool"))
                .containsExactlyInAnyOrder(
                        "ConnectionFactory",
                        "ConnectionInfo",
                        "ConnectionInfo$Holder",
                        "ConnectionInfo$State",
                        "ConnectionPool",
                        "ConnectionPool$Action",
                        "ConnectionPool$Builder",
                        "ConnectionPool$Function",
                        "Heartbeat",
                        "NotReusableException",
                        "PoolEntry",
                        "PoolException",
                        "PoolException$Reason",
                        "PoolListener",
                        "PoolPolicy",
                        "PoolPolicy$Builder",
                        "PoolScheduler",
                        "PoolStats",
                        "RetireReason",
                        "SingleConnection");
        assertThat(publicTypes("io.cpool.jdbc").filter(name -> !name.contains("$")))
                .containsExactlyInAnyOrder(
                        "CpoolDataSource",
                        "Credentials",
                        "ErrorClassifier",
                        "Isolation",
                        "JdbcConnectionFactory",
                        "MissingDriverException",
                        "PooledDataSource",
                        "SessionReset",
                        "Undo");
    }

    @Test
    void rule06_nobodySpinsYieldsOrSleeps() {
        noClasses()
                .that()
                .resideInAPackage("io.cpool")
                .should()
                .callMethod(Thread.class, "yield")
                .orShould()
                .callMethod(Thread.class, "onSpinWait")
                .orShould()
                .callMethod(Thread.class, "sleep", long.class)
                .check(CORE);
    }

    @Test
    void rule16_thePoolNeverReadsTheWallClock() {
        noClasses()
                .that()
                .resideInAPackage("io.cpool")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Instant.class, java.time.Clock.class)
                .check(CORE);
    }
}
