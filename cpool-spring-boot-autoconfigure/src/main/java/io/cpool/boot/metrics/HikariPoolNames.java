package io.cpool.boot.metrics;

import io.cpool.boot.properties.Names;
import io.cpool.boot.registry.ManagedPool;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** The {@code pool} tag that HikariCP gave each DataSource bean which has no {@code pool-name}. Dashboards select by it. */
public final class HikariPoolNames {
    private final Map<String, String> byBean = new HashMap<>();

    public HikariPoolNames(List<ManagedPool> pools, ListableBeanFactory beans, Environment environment) {
        Binder binder = Binder.get(environment);
        // HikariCP numbers its pools as they start, which is mostly in the order of their beans.
        List<String> sources = Arrays.stream(beans.getBeanNamesForType(DataSource.class, false, false))
                .sorted(Comparator.comparing(bean -> !bean.equals(Names.MAIN_DATA_SOURCE)))
                .toList();
        // Those that are still HikariCP's take the first numbers themselves.
        long number = sources.stream().filter(bean -> isHikari(bean, beans)).count();
        for (String bean : sources) {
            boolean namedAfterBean = pools.stream()
                    .anyMatch(pool -> pool.bean().equals(bean) && pool.name().equals(bean));
            if (namedAfterBean) {
                String given = givenName(bean, beans, binder);
                byBean.put(bean, given.isBlank() ? "HikariPool-" + ++number : given);
            }
        }
    }

    public String of(ManagedPool pool) {
        // A replica belongs to its primary's bean, and has a name of its own.
        return pool.name().equals(pool.bean()) ? byBean.getOrDefault(pool.bean(), pool.name()) : pool.name();
    }

    private static boolean isHikari(String bean, ListableBeanFactory beans) {
        Class<?> type = beans.getType(bean, false);
        return type != null && type.getName().equals("com.zaxxer.hikari.HikariDataSource");
    }

    private static String givenName(String bean, ListableBeanFactory beans, Binder binder) {
        ConfigurationProperties bound = beans.findAnnotationOnBean(bean, ConfigurationProperties.class, false);
        if (bound != null && !bound.prefix().isEmpty()) {
            return text(binder, bound.prefix() + ".pool-name");
        }
        if (!bean.equals(Names.MAIN_DATA_SOURCE)) {
            return "";
        }
        String poolName = text(binder, "spring.datasource.hikari.pool-name");
        return poolName.isBlank() ? text(binder, "spring.datasource.name") : poolName;
    }

    private static String text(Binder binder, String key) {
        return binder.bind(key, String.class).orElseGet(() -> "");
    }
}
