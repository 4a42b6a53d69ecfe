package io.cpool;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.cpool.fixture.FakeTime;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolPolicyTest {
    private static PoolPolicy.Builder with(String option, String text) throws ReflectiveOperationException {
        Method setter = Arrays.stream(PoolPolicy.Builder.class.getMethods())
                .filter(method -> method.getName().equals(option))
                .findAny()
                .orElseThrow();
        Object value = switch (setter.getParameterTypes()[0].getSimpleName()) {
            case "int" -> Integer.valueOf(text);
            case "double" -> Double.valueOf(text);
            case "Heartbeat" -> Heartbeat.valueOf(text);
            default -> Duration.parse(text);
        };
        return (PoolPolicy.Builder) setter.invoke(PoolPolicy.builder(), value);
    }

    private static String read(PoolPolicy policy, String option) throws ReflectiveOperationException {
        return PoolPolicy.class.getMethod(option).invoke(policy).toString();
    }

    @ParameterizedTest
    @CsvSource({
        "maximumPoolSize, 10, 65536",
        "connectionTimeout, PT15S, PT0.000000001S",
        "minimumIdle, 0, 10",
        "maxLifetime, PT30M, PT1000000H",
        "maxLifetimeJitter, 0.1, 0.0",
        "maxUses, 0, 7",
        "idleTimeout, PT10M, PT3M",
        "heartbeat, BOTH, LAZY",
        "aliveBypassWindow, PT0.5S, PT0S",
        "keepaliveTime, PT2M, PT1M",
        "housekeepingInterval, PT30S, PT1S",
        "leakTimeout, PT0S, PT1S",
        "validationTimeout, PT5S, PT1S",
        "createTimeout, PT10S, PT1S",
        "maxWaiters, 0, 7"
    })
    void eachOptionHasItsDefaultAndKeepsAnotherValue(String option, String usual, String other) throws Exception {
        PoolPolicy policy = with(option, other).build();

        assertThat(read(PoolPolicy.defaults(), option)).isEqualTo(usual);
        assertThat(read(policy, option)).isEqualTo(other);
        assertThat(policy.toString()).contains(option + "=" + other);
        assertThat(policy.toBuilder().build())
                .isEqualTo(policy)
                .hasSameHashCodeAs(policy)
                .isNotEqualTo(PoolPolicy.defaults());
    }

    @ParameterizedTest
    @CsvSource({
        "maxLifetime, PT-0.001S, PT0S",
        "idleTimeout, PT-1S, PT0S",
        "keepaliveTime, PT-0.001S, PT0S",
        "leakTimeout, PT-1S, PT0S",
        "maxUses, -1, 0",
        "maxWaiters, -1, 0"
    })
    void minusOneReadsBackAsZero(String option, String minusOne, String zero) throws Exception {
        assertThat(read(with(option, minusOne).build(), option)).isEqualTo(zero);
    }

    @ParameterizedTest
    @CsvSource({
        "maximumPoolSize, 0, from 1 to 65536",
        "maximumPoolSize, 65537, from 1 to 65536",
        "connectionTimeout, PT0S, more than 0",
        "minimumIdle, -1, from 0 to maximumPoolSize (10)",
        "minimumIdle, 11, from 0 to maximumPoolSize (10)",
        "maxLifetime, PT-2S, switch it off",
        "maxLifetimeJitter, 1.0, below 1",
        "maxLifetimeJitter, -0.1, at least 0",
        "maxLifetimeJitter, NaN, at least 0",
        "maxUses, -2, switch it off",
        "idleTimeout, PT-2S, switch it off",
        "aliveBypassWindow, PT-0.001S, 0 or more",
        "keepaliveTime, PT-2S, switch it off",
        "housekeepingInterval, PT0S, more than 0",
        "leakTimeout, PT-2S, switch it off",
        "validationTimeout, PT0S, more than 0",
        "createTimeout, PT-1S, more than 0",
        "maxWaiters, -2, switch it off"
    })
    void anImpossibleValueIsRefusedByName(String option, String value, String allowed) throws Exception {
        assertThatIllegalArgumentException()
                .isThrownBy(with(option, value)::build)
                .withMessageStartingWith(option + " is " + value + ",")
                .withMessageContaining(allowed)
                .isInstanceOfSatisfying(InvalidOptionException.class, e -> {
                    assertThat(e.option()).isEqualTo(option);
                    assertThat(e).hasMessageEndingWith(", but must be " + e.allowed());
                });
    }

    @Test
    void theTableTheGettersAndTheBuilderHaveTheSameOptions() {
        assertThat(namesOf(PoolPolicy.class, 0))
                .filteredOn(name -> !Set.of("defaults", "builder", "toBuilder", "toString", "hashCode")
                        .contains(name))
                .as("getters")
                .containsExactlyInAnyOrderElementsOf(options());
        assertThat(namesOf(PoolPolicy.Builder.class, 1))
                .as("builder methods")
                .containsExactlyInAnyOrderElementsOf(options());
    }

    /** Catches a getter or a builder method that was copied from another option's and still names that one. */
    @ParameterizedTest
    @MethodSource("options")
    void anOptionChangesItselfAlone(String option) throws Exception {
        Method getter = PoolPolicy.class.getMethod(option);
        Object other = anotherValue(getter.invoke(PoolPolicy.defaults()));
        var builder = PoolPolicy.builder();
        PoolPolicy.Builder.class.getMethod(option, getter.getReturnType()).invoke(builder, other);
        PoolPolicy policy = builder.build();

        for (String each : options()) {
            assertThat(read(policy, each))
                    .as(each)
                    .isEqualTo(each.equals(option) ? other.toString() : read(PoolPolicy.defaults(), each));
        }
        assertThat(policy.toString()).contains(option + "=" + other);
        assertThat(policy.toBuilder().build()).isEqualTo(policy).isNotEqualTo(PoolPolicy.defaults());
    }

    @Test
    void theManualHasARowForEachOptionWithItsDefault() throws Exception {
        String manual = Files.readString(Path.of("../docs/policy.md"));
        String table = manual.split("(?m)^## Options", 2)[1].split("(?m)^## ", 2)[0];
        Map<String, String> rows = Pattern.compile("(?m)^\\| `(\\w+)`[ *]*\\| `?(.+?)`? \\|")
                .matcher(table)
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row -> row.group(2)));

        assertThat(rows).containsOnlyKeys(options());
        for (String option : options()) {
            Object value = PoolPolicy.class.getMethod(option).invoke(PoolPolicy.defaults());
            assertThat(rows.get(option)).as(option).isIn(spellings(value));
        }
    }

    static List<String> options() {
        return Pattern.compile("(\\w+)=")
                .matcher(PoolPolicy.defaults().toString())
                .results()
                .map(option -> option.group(1))
                .toList();
    }

    private static List<String> namesOf(Class<?> type, int parameters) {
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getDeclaringClass() == type && method.getParameterCount() == parameters)
                .map(Method::getName)
                .toList();
    }

    private static Object anotherValue(Object value) {
        if (value instanceof Enum<?> constant) {
            return Arrays.stream(constant.getDeclaringClass().getEnumConstants())
                    .filter(other -> other != constant)
                    .findFirst()
                    .orElseThrow();
        }
        return switch (value.getClass().getSimpleName()) {
            case "Integer" -> (int) value + 1;
            case "Double" -> (double) value + 0.25;
            case "Boolean" -> !(boolean) value;
            default -> ((Duration) value).plusSeconds(1);
        };
    }

    private static List<String> spellings(Object value) {
        if (value instanceof Duration time && !time.isZero()) {
            long millis = time.toMillis();
            return List.of(
                    millis % 60_000 == 0
                            ? time.toMinutes() + " min"
                            : millis % 1000 == 0 ? time.toSeconds() + " s" : millis + " ms");
        }
        return value.equals(0) || value.equals(ZERO) ? List.of("0", "off") : List.of(value.toString());
    }

    @Test
    void aKeepaliveThatCouldNeverFireReadsAsZeroUntilItCould() {
        PoolPolicy preempted = PoolPolicy.builder().idleTimeout(ofMinutes(2)).build();

        assertThat(preempted.keepaliveTime()).isZero();
        assertThat(PoolPolicy.builder().maxLifetime(ofSeconds(30)).build().keepaliveTime())
                .isZero();
        assertThat(preempted.toBuilder().idleTimeout(ZERO).build().keepaliveTime())
                .isEqualTo(ofMinutes(2));
    }

    @Test
    void aPolicyDoesNotFollowItsBuilders() {
        var builder = PoolPolicy.builder();
        PoolPolicy policy = builder.build();
        builder.maximumPoolSize(1);
        policy.toBuilder().maximumPoolSize(2);

        assertThat(policy).isEqualTo(PoolPolicy.defaults());
    }

    @Test
    void nullAndNegativeArgumentsAreRefusedByName() {
        assertThatNullPointerException()
                .isThrownBy(() -> PoolPolicy.builder().idleTimeout(null))
                .withMessage("idleTimeout");
        try (var pool = new ConnectionPool<>(new FakeAdapter(new FakeTime()))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> pool.borrow(ofMillis(-5)))
                    .withMessageStartingWith("timeout is");
            assertThat(pool.policy()).isEqualTo(PoolPolicy.defaults());
            assertThat(pool.name()).startsWith("pool-");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "two\nlines"})
    void aNameIsOneLineOfText(String name) {
        var builder = ConnectionPool.builder(new FakeAdapter(new FakeTime()));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.name(name))
                .withMessageStartingWith("name is");
    }
}
