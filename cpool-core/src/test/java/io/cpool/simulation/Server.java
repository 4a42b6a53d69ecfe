package io.cpool.simulation;

import static io.cpool.internal.concurrent.Clock.MILLISECOND;

import io.cpool.ConnectionFactory;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** A simulated server, and an adapter of three methods for it. The queries in flight share its cores. */
final class Server implements ConnectionFactory<Server.Session> {
    enum State {
        UP,
        /** Queries and probes stand still, and connects succeed. */
        PAUSED,
        /** Connects hang as well. */
        SILENT,
        /** Every session has ended, and connects are refused. */
        DOWN
    }

    record Session(int lifeOfServer) {}

    private record Query(double doneAt, Runnable then) {}

    double cores = Double.POSITIVE_INFINITY;

    /** By how much each query beyond the cores slows all the others. */
    double contention;

    long connectTime = 10 * MILLISECOND;
    long closeTime;

    /** A probe is a query with this much work, unless it is 0. */
    long probeWork;

    /** Each connect takes from 1 to this many times its usual time. */
    double connectSpread = 1;

    int attempts;
    int sessions;
    int mostSessions;
    int connecting;
    int mostConnecting;

    private final World world;
    private final SplittableRandom random;
    private final PriorityQueue<Query> queries = new PriorityQueue<>(Comparator.comparingDouble(Query::doneAt));
    private final List<Runnable> waitingForChange = new ArrayList<>();
    private State state = State.UP;
    private int life;

    /** The work that a query would have had done by now, had it been running from the start. */
    private double progress;

    private long progressAt;
    private World.Event nextAnswer;

    Server(World world, SplittableRandom random) {
        this.world = world;
        this.random = random;
    }

    /** The work done in a unit of time, by so many queries together. */
    double capacity(int inFlight) {
        return inFlight <= cores ? inFlight : cores / (1 + contention * (inFlight - cores));
    }

    void become(State next) {
        advance();
        state = next;
        if (next == State.DOWN) {
            life++;
            while (!queries.isEmpty()) {
                world.at(world.now(), queries.remove().then);
            }
        }
        waitingForChange.forEach(Runnable::run);
        waitingForChange.clear();
        awaitNextAnswer();
    }

    boolean isAlive(Session session) {
        return session.lifeOfServer == life;
    }

    /** Runs a query that takes this long on an idle server. One on a dead session ends at once. */
    void query(Session session, long work, Runnable then) {
        if (!isAlive(session)) {
            world.at(world.now(), then);
            return;
        }
        advance();
        queries.add(new Query(progress + work, then));
        awaitNextAnswer();
    }

    private double speed() {
        return state != State.UP || queries.isEmpty() ? 0 : capacity(queries.size()) / queries.size();
    }

    private void advance() {
        progress += (world.now() - progressAt) * speed();
        progressAt = world.now();
    }

    private void awaitNextAnswer() {
        if (nextAnswer != null) {
            nextAnswer.cancel();
        }
        if (speed() > 0) {
            nextAnswer = world.at(world.now() + Math.round((queries.element().doneAt - progress) / speed()), () -> {
                advance();
                Query done = queries.remove();
                awaitNextAnswer();
                done.then.run();
            });
        }
    }

    @Override
    public Session create() throws ConnectException {
        attempts++;
        mostSessions = Math.max(mostSessions, ++sessions);
        mostConnecting = Math.max(mostConnecting, ++connecting);
        while (state == State.SILENT) {
            world.block(waitingForChange::add);
        }
        world.sleep(state == State.DOWN ? 0 : (long) (connectTime * (1 + random.nextDouble() * (connectSpread - 1))));
        connecting--;
        if (state == State.DOWN) {
            sessions--;
            throw new ConnectException("Connection refused");
        }
        return new Session(life);
    }

    @Override
    public boolean validate(Session session) {
        while (state == State.PAUSED || state == State.SILENT) {
            world.block(waitingForChange::add);
        }
        if (probeWork > 0 && isAlive(session)) {
            world.block(wake -> query(session, probeWork, wake));
        } else {
            world.sleep(probeWork);
        }
        return isAlive(session);
    }

    @Override
    public void close(Session session) {
        world.sleep(closeTime);
        sessions--;
    }
}
