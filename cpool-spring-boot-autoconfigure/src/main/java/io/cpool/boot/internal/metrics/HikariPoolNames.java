package io.cpool.boot.internal.metrics;

import io.cpool.boot.internal.properties.Names;
import io.cpool.boot.internal.registry.Registration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;

/** The {@code pool} tag that HikariCP gave each DataSource bean which has no {@code pool-name}. Dashboards select by it. */
public final class HikariPoolNames {
    private final Map<String, String> byBean = new HashMap<>();

    public HikariPoolNames(List<Registration> pools, ListableBeanFactory beans) {
        // HikariCP numbers its pools as they start, which is mostly in the order of their beans.
        List<String> sources = Arrays.stream(beans.getBeanNamesForType(DataSource.class, false, false))
                .sorted(Comparator.comparing(bean -> !bean.equals(Names.MAIN_DATA_SOURCE)))
                .toList();
        // Those that are still HikariCP's take the first numbers themselves.
        long number = sources.stream().filter(bean -> isHikari(bean, beans)).count();
        for (String bean : sources) {
            if (pools.stream().anyMatch(pool -> pool.bean().equals(bean) && pool.unnamed())) {
                byBean.put(bean, "HikariPool-" + ++number);
            }
        }
    }

    public String of(Registration pool) {
        return pool.unnamed() ? byBean.getOrDefault(pool.bean(), pool.name()) : pool.name();
    }

    private static boolean isHikari(String bean, ListableBeanFactory beans) {
        Class<?> type = beans.getType(bean, false);
        return type != null && type.getName().equals("com.zaxxer.hikari.HikariDataSource");
    }
}
