package io.cpool.jdbc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.domain.JavaFieldAccess.AccessType;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JdbcArchitectureTest {
    private static final String API = "io.cpool.jdbc";
    private static final String INTERNAL = API + ".internal.";

    /** From the top. Each package uses only those after it, so none can be in a cycle. */
    private static final List<String> LAYERS = List.of(
            "datasource",
            "lifecycle",
            "handle",
            "connect",
            "session",
            "dialect",
            "dialect.postgresql",
            "dialect.mysql",
            "dialect.base",
            "sql");

    private static final JavaClasses ADAPTER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(API);

    @Test
    void eachInternalPackageUsesOnlyThoseBelowIt() {
        List<String> packages = LAYERS.stream().map(layer -> INTERNAL + layer).toList();
        classes()
                .that()
                .resideOutsideOfPackage(API)
                .should()
                .resideInAnyPackage(packages.toArray(String[]::new))
                .check(ADAPTER);
        for (int i = 1; i < packages.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage(packages.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages.subList(0, i).toArray(String[]::new))
                    .check(ADAPTER);
        }
    }

    /** They share its enums, records and exceptions, and the classifier that a user passes in. */
    @Test
    void theInternalsDoNotCallBackIntoTheApi() {
        noClasses()
                .that()
                .resideOutsideOfPackage(API)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(CpoolDataSource.class, PooledDataSource.class, JdbcConnectionFactory.class)
                .check(ADAPTER);
    }

    @Test
    void theAdapterUsesThePoolAsAThirdPartysWould() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.cpool",
                        "io.cpool.internal.text",
                        API + "..",
                        "java..",
                        "javax.sql",
                        "org.slf4j",
                        "org.jspecify..")
                .check(ADAPTER);
    }

    /** The handles count as one, since JDBC leads from a result to its statement and connection, and back. */
    @Test
    void classesDoNotDependOnEachOtherInCircles() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return SliceIdentifier.of(
                                type.getPackageName().equals(INTERNAL + "handle")
                                        ? "the handles"
                                        : topLevel(type).getName());
                    }

                    @Override
                    public String getDescription() {
                        return "top-level classes";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(ADAPTER);
    }

    @Test
    void noClassWritesAFieldOfAnother() {
        noClasses()
                .should()
                .accessFieldWhere(DescribedPredicate.describe(
                        "another top-level class declares it, and it is written",
                        JdbcArchitectureTest::writesAnothersField))
                .check(ADAPTER);
    }

    @Test
    void collectionsAndArraysArePrivate() {
        fields().that()
                .haveRawType(DescribedPredicate.<JavaClass>describe(
                        "a collection, map or array",
                        type -> type.isArray()
                                || type.isAssignableTo(Collection.class)
                                || type.isAssignableTo(Map.class)))
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .bePrivate()
                .check(ADAPTER);
    }

    @Test
    void theExportedPackageHoldsOnlyPublicTypes() {
        classes()
                .that()
                .resideInAPackage(API)
                .and()
                .areTopLevelClasses()
                .and()
                .doNotHaveSimpleName("package-info")
                .should()
                .bePublic()
                .check(ADAPTER);
    }

    /** Or a framework that calls them by reflection would be refused on the module path. */
    @Test
    void publicMethodsAreDeclaredInExportedPackages() {
        for (Class<?> type : List.of(CpoolDataSource.class, JdbcConnectionFactory.class, PooledDataSource.class)) {
            assertThat(type.getMethods())
                    .extracting(Method::getDeclaringClass)
                    .noneMatch(owner -> owner.getPackageName().contains(".internal"));
        }
    }

    private static boolean writesAnothersField(JavaFieldAccess access) {
        // The target's owner is the type that the code names, which may only inherit the field.
        JavaClass owner =
                access.getTarget().resolveMember().map(JavaField::getOwner).orElse(access.getTargetOwner());
        return access.getAccessType() == AccessType.SET && !topLevel(owner).equals(topLevel(access.getOriginOwner()));
    }

    private static JavaClass topLevel(JavaClass type) {
        return type.getEnclosingClass().map(JdbcArchitectureTest::topLevel).orElse(type);
    }
}
