package io.cpool.jdbc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The adapter's own rules. Those for the whole module are in {@code io.cpool.ArchitectureTest}. */
class JdbcArchitectureTest {
    private static final String API = "io.cpool.jdbc";
    private static final String INTERNAL = API + ".internal.";

    /** From the top. Each package uses only those after it, so none can be in a cycle. */
    private static final List<String> LAYERS = List.of(
            "replicas",
            "datasource",
            "lifecycle",
            "handle",
            "connect",
            "session",
            "dialect",
            "dialect.postgresql",
            "dialect.mysql",
            "dialect.base",
            "sql",
            "options");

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
                        "io.cpool.internal.concurrent",
                        "io.cpool.internal.failover",
                        API + "..",
                        "java..",
                        "javax.sql",
                        "org.slf4j",
                        "org.jspecify..")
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
}
