package io.cpool.boot.internal.registry;

import io.cpool.PoolScheduler;
import io.cpool.boot.internal.properties.CpoolConfigurationException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Runs the pools' housekeeping, on the bean that {@code cpool.scheduler} names or on a private thread. As a bean, that
 * thread's scheduler would displace Boot's, capture {@code @Async} work, and reject tasks while requests still drain.
 */
final class HousekeepingScheduler implements PoolScheduler {
    private final TaskScheduler scheduler;
    private final Runnable shutDown;

    private HousekeepingScheduler(TaskScheduler scheduler, Runnable shutDown) {
        this.scheduler = scheduler;
        this.shutDown = shutDown;
    }

    static HousekeepingScheduler onPrivateThread() {
        var own = new ThreadPoolTaskScheduler();
        own.setThreadNamePrefix("cpool-scheduler-");
        own.setDaemon(true);
        own.setRemoveOnCancelPolicy(true);
        own.initialize();
        return new HousekeepingScheduler(own, own::shutdown);
    }

    static HousekeepingScheduler onBean(ConfigurableListableBeanFactory beans, String name) {
        Object bean = beans.containsBean(name) ? beans.getBean(name) : null;
        beans.registerDependentBean(name, PoolFactory.BEAN);
        if (bean instanceof TaskScheduler scheduler) {
            return new HousekeepingScheduler(scheduler, () -> {});
        }
        if (bean instanceof ScheduledExecutorService executor) {
            return new HousekeepingScheduler(new ConcurrentTaskScheduler(executor), () -> {});
        }
        throw new CpoolConfigurationException(
                "cpool.scheduler is '%s', but no TaskScheduler or ScheduledExecutorService bean has that name."
                        .formatted(name),
                "Name such a bean, or remove the property to use a private scheduler.");
    }

    @Override
    public Future<?> schedule(Runnable task, Duration delay) {
        return scheduler.schedule(task, scheduler.getClock().instant().plus(delay));
    }

    /** Ends the private thread, if there is one. */
    void shutDown() {
        shutDown.run();
    }
}
