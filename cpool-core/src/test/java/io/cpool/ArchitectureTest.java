package io.cpool;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static com.tngtech.archunit.lang.conditions.ArchConditions.have;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.constructors;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.engine.Counts;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .importUrl(
                    ConnectionPool.class.getProtectionDomain().getCodeSource().getLocation());

    private static final String INTERNAL = "io.cpool.internal";
    private static final JavaClasses POOL = CORE.that(resideInAnyPackage("io.cpool", INTERNAL + ".."));

    private static final String ENGINE = INTERNAL + ".engine";

    private static final Map<String, Integer> LARGER_PACKAGES = Map.of("io.cpool", 22, ENGINE, 34);

    /** A thread whose stack has overflowed may have no room to call a method. */
    private static final Set<String> SET_WITHOUT_A_CALL = Set.of("Returning.anyLost", "Slot.lostTicket");

    /** Masking is shared with the adapters, and keeps an SQLException's type. */
    @Test
    void thePoolKnowsNothingOfWhatItPools() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + ".text")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.cpool.jdbc..", "java.sql", "javax.sql")
                .check(POOL);
    }

    @Test
    void eachReadyAdapterUsesThePoolAsAThirdPartysWouldAndAloneUsesItsLibrary() {
        Map.of("jedis", "redis.clients..", "mail", "..mail..", "commons", "org.apache.commons..")
                .forEach((adapter, library) -> {
                    String own = "io.cpool.adapter." + adapter + "..";
                    noClasses()
                            .that()
                            .resideOutsideOfPackage(own)
                            .should()
                            .dependOnClassesThat()
                            .resideInAnyPackage(own, library)
                            .check(CORE);
                    noClasses()
                            .that()
                            .resideInAPackage(own)
                            .should()
                            .dependOnClassesThat(resideInAnyPackage(INTERNAL + "..", "io.cpool.jdbc..")
                                    .and(not(resideInAnyPackage(INTERNAL + ".text", INTERNAL + ".failover"))))
                            .check(CORE);
                });
    }

    @Test
    void packagesDoNotDependOnEachOtherInCircles() {
        slices().matching(INTERNAL + ".(*)").should().beFreeOfCycles().check(POOL);
    }

    /**
     * The engine counts as one. So do the handles, since JDBC leads from a result to its statement and connection, and
     * back.
     */
    @Test
    void internalClassesDoNotDependOnEachOtherInCircles() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        String where = type.getPackageName();
                        return where.equals("io.cpool")
                                ? SliceIdentifier.ignore()
                                : SliceIdentifier.of(
                                        where.equals(ENGINE) || where.endsWith(".handle")
                                                ? where
                                                : topLevel(type).getName());
                    }

                    @Override
                    public String getDescription() {
                        return "top-level classes";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(CORE);
    }

    /** Counts takes figures, not parts. */
    @Test
    void noConstructorOfTheEngineTakesMoreThanSixParts() {
        constructors()
                .that()
                .areDeclaredInClassesThat(
                        resideInAnyPackage(ENGINE, INTERNAL + ".keyed").and(not(equivalentTo(Counts.class))))
                .should(have(describe(
                        "at most six parameters", made -> made.getParameters().size() <= 6)))
                .check(POOL);
    }

    /** They share its policy, enums, records and interfaces. */
    @Test
    void theInternalsDoNotCallBackIntoTheApi() {
        noClasses()
                .that()
                .resideInAPackage(INTERNAL + "..")
                .should()
                .dependOnClassesThat(equivalentTo(ConnectionPool.class)
                        .or(equivalentTo(KeyedConnectionPool.class))
                        .or(equivalentTo(PoolEntry.class))
                        .or(equivalentTo(SingleConnection.class)))
                .check(POOL);
    }

    @Test
    void noClassWritesAFieldOfAnother() {
        noClasses()
                .should()
                .accessFieldWhere(describe("it is another's, and is written", ArchitectureTest::writesAnothersField))
                .check(CORE);
    }

    private static boolean writesAnothersField(JavaFieldAccess access) {
        // The target's owner is the type that the code names, which may only inherit the field.
        JavaClass owner =
                access.getTarget().resolveMember().map(JavaField::getOwner).orElse(access.getTargetOwner());
        return access.getAccessType() == JavaFieldAccess.AccessType.SET
                && !topLevel(owner).equals(topLevel(access.getOriginOwner()))
                && !SET_WITHOUT_A_CALL.contains(owner.getSimpleName() + "." + access.getName());
    }

    private static JavaClass topLevel(JavaClass type) {
        return type.getEnclosingClass().map(ArchitectureTest::topLevel).orElse(type);
    }

    @Test
    void collectionsAndArraysArePrivate() {
        fields().that()
                .haveRawType(assignableTo(Collection.class)
                        .or(assignableTo(Map.class))
                        .or(describe("an array", JavaClass::isArray)))
                .and()
                .doNotHaveModifier(SYNTHETIC)
                .should()
                .bePrivate()
                .check(CORE);
    }

    @Test
    void exportedPackagesHoldOnlyPublicTypes() {
        classes()
                .that()
                .resideOutsideOfPackage("..internal..")
                .and()
                .areTopLevelClasses()
                .and()
                .haveSimpleNameNotEndingWith("-info")
                .should()
                .bePublic()
                .check(CORE);
    }

    @Test
    void eachPackageIsSmallAndSaysItsJob() {
        CORE.stream()
                .filter(type -> type.isTopLevelClass() && !type.getPackageName().isEmpty())
                .filter(type -> !type.getSimpleName().startsWith("Forwarding")) // The build writes these.
                .collect(groupingBy(JavaClass::getPackageName, mapping(JavaClass::getSimpleName, toList())))
                .forEach((name, files) -> assertThat(files)
                        .as(name)
                        .hasSizeLessThanOrEqualTo(LARGER_PACKAGES.getOrDefault(name, 21))
                        .contains("package-info"));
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
                        "BorrowAware",
                        "ConnectionFactory",
                        "ConnectionInfo",
                        "ConnectionInfo$Holder",
                        "ConnectionInfo$State",
                        "ConnectionPool",
                        "ConnectionPool$Action",
                        "ConnectionPool$Builder",
                        "ConnectionPool$Function",
                        "Heartbeat",
                        "InvalidOptionException",
                        "KeyedConnectionFactory",
                        "KeyedConnectionPool",
                        "KeyedConnectionPool$Builder",
                        "WhenUnavailable",
                        "Sizing",
                        "LimitReason",
                        "ManagedPool",
                        "NotReusableException",
                        "PoolEntry",
                        "PoolException",
                        "PoolException$Reason",
                        "PoolListener",
                        "PoolListener$Wait",
                        "PoolPolicy",
                        "PoolPolicy$Builder",
                        "PoolScheduler",
                        "PoolStats",
                        "RetireReason",
                        "SingleConnection");
        assertThat(Stream.of("jedis", "mail", "commons").flatMap(name -> publicTypes("io.cpool.adapter." + name)))
                .containsExactlyInAnyOrder(
                        "JedisConnectionFactory",
                        "JedisConnectionFactory$Builder",
                        "SmtpConnectionFactory",
                        "CommonsPoolConnectionFactory");
        assertThat(publicTypes("io.cpool.jdbc").filter(name -> !name.contains("$")))
                .containsExactlyInAnyOrder(
                        "CpoolDataSource",
                        "Credentials",
                        "ErrorClassifier",
                        "Isolation",
                        "JdbcConnectionFactory",
                        "KeyedDataSource",
                        "Pin",
                        "MissingDriverException",
                        "PooledDataSource",
                        "SessionReset",
                        "Undo");
    }

    @Test
    void rule06_nobodySpinsYieldsOrSleeps() {
        noClasses()
                .should()
                .callMethod(Thread.class, "yield")
                .orShould()
                .callMethod(Thread.class, "onSpinWait")
                .orShould()
                .callMethod(Thread.class, "sleep", long.class)
                .check(POOL);
    }

    @Test
    void rule16_theWallClockTimesNothing() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Sizer")
                .should()
                .callMethod(Clock.class, "commonTime")
                .check(POOL);
        noClasses()
                .that()
                .doNotBelongToAnyOf(Clock.class)
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Instant.class, java.time.Clock.class)
                .check(POOL);
    }
}
