package io.cpool.internal.sizing;

import static io.cpool.internal.concurrent.Clock.MILLISECOND;
import static io.cpool.internal.concurrent.Clock.SECOND;

import io.cpool.LimitReason;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Pools with a real controller each, on one simulated server, a millisecond at a time. */
final class Simulation {
    static final int CEILING = 100;
    private static final int CONNECT_MILLIS = 30;

    final List<Instance> instances = new ArrayList<>();
    final SplittableRandom random;
    Load load;

    /** How far the server's speed wanders, over about 200 ms. */
    double noise = 0.08;

    /** The same for each instance's share of the server. A real scheduler makes it about 0.2. */
    double unevenness;

    /** The server answers nobody, and still takes connections. */
    boolean paused;

    private long now = SECOND;
    private double wander;

    Simulation(long seed, Load load) {
        random = new SplittableRandom(seed);
        this.load = load;
    }

    /** One pool and its clients, each of which asks again as soon as it is done. */
    final class Instance {
        final Controller controller = new Controller();
        int clients;

        /** If this is not 0, clients come at this rate a second, and leave when they are done. */
        double arrivals;

        int timeoutMillis = 15_000;

        long clockError = random.nextLong(-15, 16) * MILLISECOND;
        int inUse;
        int open;
        long returns;
        long waitedMillis;
        private long connectedAt;
        private long waited;
        private double luck;

        private void takeConnections() {
            clients += count(arrivals / 1_000);
            if (arrivals > 0) { // The rest have timed out.
                clients = Math.min(clients, inUse + (int) (arrivals * timeoutMillis / 1_000));
            }
            int wanted = Math.min(controller.allowed(), clients);
            if (open >= wanted) {
                connectedAt = 0;
            } else if (connectedAt == 0) {
                connectedAt = now + CONNECT_MILLIS * MILLISECOND;
            } else if (now >= connectedAt) {
                open = wanted;
                connectedAt = 0;
            }
            inUse = Math.max(inUse, Math.min(open, wanted));
        }

        private void work(double perConnection) {
            luck = wandered(luck, unevenness);
            int done = count(inUse * perConnection * Math.exp(luck) / 1_000);
            done = arrivals > 0 ? Math.min(done, clients) : done;
            returns += done;
            clients -= arrivals > 0 ? done : 0;
            inUse = Math.max(0, inUse - done);
            takeConnections();
            int waiting = Math.max(0, clients - inUse);
            waitedMillis += waiting > 0 ? 1 : 0;
            long timeout = timeoutMillis * MILLISECOND;
            waited = waiting == 0
                    ? 0
                    : perConnection == 0 ? waited + MILLISECOND : (long) (waiting / (inUse * perConnection) * SECOND);
            if (waited >= timeout && inUse >= controller.allowed()) {
                controller.timedOut(now);
            }
            if (waiting > 0 && controller.isUntriedWith(clients)) {
                controller.giveWay(LimitReason.MORE_THROUGHPUT);
            }
            if ((now + clockError) % Sample.INTERVAL == 0) {
                controller.observe(new Sample(now, now + clockError, returns, inUse, 0, waiting, waited, timeout));
            }
        }

        int limit() {
            return controller.limit();
        }
    }

    Instance add(int clients) {
        var instance = new Instance();
        instance.clients = clients;
        instance.controller.keepWithin(1, CEILING);
        instances.add(instance);
        return instance;
    }

    /** The pools' own process stands still. */
    void freeze(double seconds) {
        now += Math.round(seconds * 1_000) * MILLISECOND;
    }

    /** Returns what all instances together got done in a second. */
    double run(double seconds) {
        long before = returns();
        for (long end = now + (long) (seconds * SECOND); now < end; ) {
            now += MILLISECOND;
            wander = wandered(wander, noise);
            int inFlight = 0;
            for (Instance instance : instances) {
                inFlight += instance.inUse;
            }
            double perConnection = paused || inFlight == 0 ? 0 : load.rate(inFlight) * Math.exp(wander) / inFlight;
            instances.forEach(instance -> instance.work(perConnection));
        }
        return (returns() - before) / seconds;
    }

    /** Returns the throughput as a share of the best fixed size's. */
    double shareOfBest(double seconds) {
        int most = instances.stream()
                .mapToInt(instance -> Math.min(CEILING, instance.clients))
                .sum();
        return run(seconds) / load.best(most);
    }

    private long returns() {
        return instances.stream().mapToLong(instance -> instance.returns).sum();
    }

    private double wandered(double value, double deviation) {
        return 0.995 * value + 0.1 * deviation * random.nextGaussian();
    }

    /** A Poisson count. */
    private int count(double mean) {
        int count = 0;
        for (double time = mean > 0 ? random.nextExponential() : 0; time < mean; time += random.nextExponential()) {
            count++;
        }
        return count;
    }
}
