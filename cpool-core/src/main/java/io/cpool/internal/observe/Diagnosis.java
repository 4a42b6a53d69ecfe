package io.cpool.internal.observe;

import static java.util.stream.Collectors.joining;

import io.cpool.internal.concurrent.Clock;
import io.cpool.internal.text.Frames;
import io.cpool.internal.text.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Groups a pool's holders by what they are doing. It reads stacks and asks the adapter, so never under the pool's lock. */
public final class Diagnosis {
    private static final long LIFE = Clock.SECOND;
    private static final long LONGEST_WAIT = 100 * Clock.MILLISECOND;
    private static final int MOST_SAMPLED = 64;
    private static final int MOST_GROUPS = 5;

    /** Where the threads of the JDK's, Tomcat's and Jetty's executors wait for their next task. */
    private static final Set<String> BETWEEN_TASKS = Set.of("getTask", "awaitWork", "idleJobPoll");

    private final Clock clock;
    private final Supplier<List<Holder>> holders;
    private final AtomicReference<@Nullable Attempt> latest = new AtomicReference<>();

    /** One borrow, how long it has lasted, and the adapter's words for it. */
    public record Holder(Thread thread, long nanos, Callable<@Nullable String> activity) {}

    private record Attempt(long at, CompletableFuture<String> text) {}

    public Diagnosis(Clock clock, Supplier<List<Holder>> holders) {
        this.clock = clock;
        this.holders = holders;
    }

    /** Returns a sentence, or nothing if there is no holder. All callers within a second share the first one's work. */
    public String text() {
        long now = clock.now();
        Attempt last = latest.get();
        if (last != null && now - last.at < LIFE) {
            return await(last);
        }
        var mine = new Attempt(now, new CompletableFuture<>());
        if (!latest.compareAndSet(last, mine)) {
            return text();
        }
        String text = "";
        try {
            text = describe(new ArrayList<>(holders.get()));
            return text;
        } finally {
            mine.text.complete(text);
        }
    }

    /** An adapter that hangs must hold up nobody else. */
    private static String await(Attempt attempt) {
        try {
            return attempt.text.get(LONGEST_WAIT, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "";
        } catch (ExecutionException | TimeoutException e) {
            return "";
        }
    }

    private static String describe(List<Holder> all) {
        all.sort(Comparator.comparingLong(holder -> -holder.nanos));
        IdentityHashMap<Thread, Holder> newest = new IdentityHashMap<>();
        all.forEach(holder -> newest.put(holder.thread, holder));
        int sampled = Math.min(MOST_SAMPLED, all.size());
        IdentityHashMap<Thread, StackTraceElement[]> stacks = new IdentityHashMap<>();
        Map<List<String>, List<Holder>> groups = new LinkedHashMap<>();
        for (int i = 0; i < sampled; i++) {
            Holder holder = all.get((int) ((long) i * all.size() / sampled));
            StackTraceElement[] stack = stacks.computeIfAbsent(holder.thread, Thread::getStackTrace);
            boolean superseded = newest.getOrDefault(holder.thread, holder).nanos < holder.nanos;
            groups.computeIfAbsent(List.of(activityOf(holder), placeOf(stack, superseded)), unused -> new ArrayList<>())
                    .add(holder);
        }
        String listed = groups.entrySet().stream()
                .sorted(Collections.reverseOrder(
                        Comparator.comparingInt(group -> group.getValue().size())))
                .limit(MOST_GROUPS)
                .map(group -> line(group.getKey().get(0), group.getKey().get(1), group.getValue()))
                .collect(joining("; "));
        String more = groups.size() > MOST_GROUPS ? "; and smaller groups" : "";
        String head =
                sampled < all.size() ? "A sample of " + sampled + " of the " + all.size() + " holders: " : "Holders: ";
        return all.isEmpty() ? "" : head + listed + more;
    }

    private static String line(String activity, String place, List<Holder> group) {
        Holder longest = group.get(0);
        long millis = longest.nanos / Clock.MILLISECOND;
        return group.size() + " " + (activity.isEmpty() ? "" : activity + ", ") + place + ", held for "
                + (group.size() > 1 ? "up to " : "") + (millis < 2_000 ? millis + " ms" : millis / 1_000 + " s")
                + " (thread '"
                + Texts.nameOf(longest.thread) + "')";
    }

    private static String activityOf(Holder holder) {
        try {
            String activity = holder.activity.call();
            return activity == null ? "" : Texts.forLog(activity);
        } catch (Throwable e) {
            return ""; // The stack still tells something.
        }
    }

    private static String placeOf(StackTraceElement[] stack, boolean superseded) {
        int own = 0;
        while (own < stack.length && !Frames.isApplication(stack[own].getClassName())) {
            own++;
        }
        var libraries = Arrays.asList(stack).subList(0, own);
        if (stack.length == 0
                || (own == stack.length
                        && libraries.stream().anyMatch(frame -> BETWEEN_TASKS.contains(frame.getMethodName())))) {
            return "whose thread has moved on";
        }
        // Where the thread is now may have nothing to do with this connection.
        if (superseded
                || libraries.stream().anyMatch(frame -> frame.getClassName().endsWith(".engine.Borrowing"))) {
            return "whose thread has moved on to another borrow, which is a leak or a nested borrow";
        }
        String call = own == 0 ? "" : "in " + nameOf(stack[own == stack.length ? 0 : own - 1]);
        return own == stack.length
                ? call
                : ("at " + nameOf(stack[own]) + ":" + stack[own].getLineNumber() + " " + call).strip();
    }

    private static String nameOf(StackTraceElement frame) {
        String type = frame.getClassName();
        return type.substring(type.lastIndexOf('.') + 1) + "." + frame.getMethodName();
    }
}
