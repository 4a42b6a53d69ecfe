package io.cpool.internal.engine;

import static io.cpool.fixture.Parts.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cpool.ConnectionPool;
import io.cpool.fixture.PlainAdapter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every other test relies on these assertions to notice a part that is reached without the lock. */
class LockRuleTest {
    @Test
    void eachPartOfTheEngineRefusesAThreadWithoutTheLock() {
        try (var pool = new ConnectionPool<>(new PlainAdapter())) {
            Engine<String> engine = field(pool, "engine");
            List<Method> parts = Stream.of(Engine.class.getDeclaredMethods())
                    .filter(method ->
                            (method.getModifiers() & (Modifier.PUBLIC | Modifier.PRIVATE | Modifier.STATIC)) == 0)
                    .toList();

            assertThat(parts).hasSizeGreaterThan(10);
            for (Method part : parts) {
                assertThatThrownBy(() -> part.invoke(engine), part.getName()).hasCauseInstanceOf(AssertionError.class);
            }
        }
    }
}
