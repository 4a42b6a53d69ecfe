package io.cpool.simulation;

import static io.cpool.internal.concurrent.Clock.MILLISECOND;
import static io.cpool.internal.concurrent.Clock.SECOND;

import io.cpool.ConnectionPool;
import io.cpool.KeyedConnectionPool;
import io.cpool.PoolEntry;
import io.cpool.PoolException;
import io.cpool.PoolPolicy;
import io.cpool.PoolStats;
import io.cpool.fixture.Parts;
import io.cpool.simulation.Server.Session;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** One load on one real pool, in simulated time. Requests arrive whether or not earlier ones have been served. */
final class Run {
    /** For the load. The pool and the servers draw their own, so two pools get the same requests from a seed. */
    final SplittableRandom random;

    final World world;
    final Server server;
    final List<Request> requests = new ArrayList<>();

    /** How many requests the application works on at once. The rest wait outside the pool. */
    int threads = Integer.MAX_VALUE;

    /** Whether requests come at even intervals, and not at random. */
    boolean regular;

    /** For how long on end requests have waited outside the pool. */
    long longestSaturation;

    Supplier<PoolStats> stats;
    KeyedConnectionPool<Integer, Session> keyed;

    private final Queue<Request> outside = new ArrayDeque<>();
    private Consumer<Request> serving;
    private long saturatedSince;
    private int working;
    private int finished;

    /** A borrow and its query. With inner work, it then borrows a second connection while it holds the first. */
    static final class Request {
        final long arrival;
        final int key;
        final long work;
        long innerWork;
        long waited;
        long took;
        PoolException failure;

        Request(long arrival, int key, long work) {
            this.arrival = arrival;
            this.key = key;
            this.work = work;
        }
    }

    Run(long seed) {
        random = new SplittableRandom(seed);
        world = new World(random.split());
        server = newServer();
    }

    static long ms(double millis) {
        return (long) (millis * MILLISECOND);
    }

    static long seconds(double seconds) {
        return (long) (seconds * SECOND);
    }

    Server newServer() {
        return new Server(world, random.split());
    }

    List<Request> arrive(long from, long to, double perSecond, LongSupplier work) {
        return arrive(from, to, perSecond, work, 0, 1);
    }

    /** Adds requests, each for one of these keys at random. */
    List<Request> arrive(long from, long to, double perSecond, LongSupplier work, int firstKey, int keys) {
        List<Request> added = new ArrayList<>();
        for (double at = (double) from; at < to; at += (regular ? 1 : random.nextExponential()) * SECOND / perSecond) {
            added.add(new Request((long) at, firstKey + random.nextInt(keys), work.getAsLong()));
        }
        requests.addAll(added);
        return added;
    }

    /** Puts a server in this state for a while. */
    void disturb(Server disturbed, Server.State state, long from, long to) {
        world.at(from, () -> disturbed.become(state));
        world.at(to, () -> disturbed.become(Server.State.UP));
    }

    ConnectionPool<Session> newPool(PoolPolicy.Builder policy) {
        return simulated(ConnectionPool.builder(server).policy(policy.build())).build();
    }

    Run on(PoolPolicy.Builder policy) {
        ConnectionPool<Session> pool = newPool(policy);
        stats = pool::stats;
        // A thread for each request is slower, and needed only where the pool must know who holds what.
        boolean nests = requests.stream().anyMatch(request -> request.innerWork > 0);
        return play(request -> {
            if (nests) {
                serveOnThisThread(request, server, pool::borrow, pool::drop);
            } else {
                serveWithoutAThread(request, pool);
            }
        });
    }

    Run onKeys(PoolPolicy.Builder policy, int total, IntFunction<Server> serverOf) {
        keyed = simulated(KeyedConnectionPool.<Integer, Session>builder(serverOf::apply)
                        .policy(policy.build())
                        .maximumTotal(total))
                .build();
        stats = keyed::stats;
        return play(request ->
                serveOnThisThread(request, serverOf.apply(request.key), () -> keyed.borrow(request.key), keyed::drop));
    }

    private <B> B simulated(B builder) {
        return Parts.onTime(builder, world, world.workers);
    }

    private Run play(Consumer<Request> serve) {
        serving = serve;
        requests.sort(Comparator.comparingLong(request -> request.arrival));
        awaitArrival(0);
        world.runUntil(() -> finished == requests.size());
        return this;
    }

    private void awaitArrival(int index) {
        if (index < requests.size()) {
            world.at(requests.get(index).arrival, () -> {
                awaitArrival(index + 1);
                saturatedSince = outside.isEmpty() ? world.now() : saturatedSince;
                outside.add(requests.get(index));
                startNext();
            });
        }
    }

    private void startNext() {
        if (working < threads && !outside.isEmpty()) {
            working++;
            longestSaturation = Math.max(longestSaturation, world.now() - saturatedSince);
            serving.accept(outside.remove());
        }
    }

    private void finish(Request request) {
        request.took = world.now() - request.arrival;
        finished++;
        working--;
        if (!outside.isEmpty()) {
            world.at(world.now(), this::startNext);
        }
    }

    private void serveWithoutAThread(Request request, ConnectionPool<Session> pool) {
        var unused = pool.borrowAsync().whenComplete((entry, failure) -> {
            request.waited = world.now() - request.arrival;
            if (entry == null) {
                request.failure = (PoolException) failure;
                finish(request);
                return;
            }
            server.query(entry.resource(), request.work, () -> {
                giveBack(entry, server, pool::drop);
                finish(request);
            });
        });
    }

    private void serveOnThisThread(
            Request request, Server target, Supplier<PoolEntry<Session>> borrow, Consumer<PoolEntry<Session>> drop) {
        List<PoolEntry<Session>> held = new ArrayList<>();
        long since = request.arrival;
        try {
            for (long work : request.innerWork > 0 ? List.of(request.work, request.innerWork) : List.of(request.work)) {
                PoolEntry<Session> entry = borrow.get();
                held.add(0, entry);
                request.waited += world.now() - since;
                world.block(wake -> target.query(entry.resource(), work, wake));
                since = world.now();
            }
        } catch (PoolException e) {
            request.waited += world.now() - since;
            request.failure = e;
        }
        held.forEach(entry -> giveBack(entry, target, drop));
        finish(request);
    }

    private static void giveBack(PoolEntry<Session> entry, Server target, Consumer<PoolEntry<Session>> drop) {
        if (target.isAlive(entry.resource())) {
            entry.close();
        } else {
            drop.accept(entry);
        }
    }

    long failures(Predicate<Request> which) {
        return requests.stream()
                .filter(which)
                .filter(request -> request.failure != null)
                .count();
    }

    long failures() {
        return failures(request -> true);
    }

    /** Returns a quantile of these requests' times, or 0 if there are none. */
    long quantile(double share, ToLongFunction<Request> time, Predicate<Request> which) {
        long[] times = requests.stream().filter(which).mapToLong(time).sorted().toArray();
        return times.length == 0 ? 0 : times[(int) Math.ceil(share * times.length) - 1];
    }

    long longestWait(Predicate<Request> which) {
        return quantile(1, request -> request.waited, which);
    }

    /** The 99th percentile of wait plus hold. */
    long p99() {
        return quantile(0.99, request -> request.took, request -> true);
    }
}
