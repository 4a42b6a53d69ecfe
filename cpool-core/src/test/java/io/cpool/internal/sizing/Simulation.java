package io.cpool.internal.sizing;

import static io.cpool.internal.concurrent.Clock.MILLISECOND;
import static io.cpool.internal.concurrent.Clock.SECOND;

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
        final Controller controller = new Controller(10);
        int clients;

        /** If this is not 0, clients come at this rate a second, and leave when they are done. */
        double arrivals;

        /** Each client needs a second connection, so nothing moves unless there are more than clients. */
        boolean nested;

        /** If this is not 0, it is the borrowers' timeout, and they report that they are late at half of it. */
        int timeoutMillis;

        /** Otherwise the controller is told this timeout, and nobody reports. */
        int patienceMillis = 15_000;

        long clockError = random.nextLong(-15, 16) * MILLISECOND;
        int inUse;
        int open;
        long returns;
        long stalledMillis;
        long waitedMillis;
        int highestLimit;
        private long connectedAt;
        private double luck;

        private void takeConnections() {
            clients += count(arrivals / 1_000);
            if (arrivals > 0 && timeoutMillis > 0) { // The rest have timed out.
                clients = Math.min(clients, inUse + (int) (arrivals * timeoutMillis / 1_000));
            }
            int wanted = Math.min(controller.allowed(), nested ? 2 * clients : clients);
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

        private int inFlight() {
            return nested ? Math.max(0, inUse - clients) : inUse;
        }

        private void work(double perConnection) {
            luck = wandered(luck, unevenness);
            int done = count(inFlight() * perConnection * Math.exp(luck) / 1_000);
            done = arrivals > 0 ? Math.min(done, clients) : done;
            returns += done;
            stalledMillis += inFlight() == 0 ? 1 : 0;
            clients -= arrivals > 0 ? done : 0;
            inUse = Math.max(0, inUse - done);
            takeConnections();
            int waiting = Math.max(0, (nested ? 2 * clients : clients) - inUse);
            boolean waitedFor = waiting > 0;
            long patience = (timeoutMillis > 0 ? timeoutMillis : patienceMillis) * MILLISECOND;
            waitedMillis += waitedFor ? 1 : 0;
            double waitMillis = (clients - inUse) / (inUse * perConnection) * 1_000;
            if (timeoutMillis > 0 && waitMillis >= timeoutMillis / 2.0) {
                controller.late(clients, now);
                if (waitMillis >= timeoutMillis && inUse >= controller.allowed()) {
                    controller.turnedAway(now);
                }
            }
            if ((now + clockError) % Sample.INTERVAL == 0) {
                boolean heldBack = waitedFor && inUse >= controller.allowed();
                controller.observe(new Sample(
                        now, now + clockError, returns, inUse, 0, waiting, patience, heldBack, connectedAt != 0));
                highestLimit = Math.max(highestLimit, controller.limit());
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

    long now() {
        return now;
    }

    /** Returns what all instances together got done in a second. */
    double run(double seconds) {
        long before = returns();
        for (long end = now + (long) (seconds * SECOND); now < end; ) {
            now += MILLISECOND;
            wander = wandered(wander, noise);
            int inFlight = 0;
            for (Instance instance : instances) {
                inFlight += instance.inFlight();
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

    /** Time passes with no sample, as when the pool is unused or its process is frozen. */
    void skip(long seconds) {
        now += seconds * SECOND;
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
