package io.cpool.jdbc.internal.replicas;

import io.cpool.PoolPolicy;
import io.cpool.jdbc.internal.options.JdbcOptions;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool whose settings are derived from another's, and are kept in step with them. One thread at a time uses it. */
final class Follower {
    private static final Logger log = LoggerFactory.getLogger(Follower.class);

    final Source source;

    private final Source leader;
    private final UnaryOperator<JdbcOptions> ownOptions;
    private final UnaryOperator<PoolPolicy> ownPolicy;
    private JdbcOptions options;
    private PoolPolicy policy;

    /** Builds the pool, and throws if the settings do not suit it. */
    Follower(Source leader, String name, UnaryOperator<JdbcOptions> ownOptions, UnaryOperator<PoolPolicy> ownPolicy) {
        this.leader = leader;
        this.ownOptions = ownOptions;
        this.ownPolicy = ownPolicy;
        options = leader.settings().options();
        policy = leader.settings().policy();
        source = leader.sibling(name);
        source.settings().setPolicy(ownPolicy.apply(policy));
        source.settings().change(unused -> ownOptions.apply(options));
        source.pool();
    }

    /** Takes up what has changed on the other since the last call, and says whether its options did. */
    boolean follow() {
        JdbcOptions oldOptions = options;
        PoolPolicy oldPolicy = policy;
        options = leader.settings().options();
        policy = leader.settings().policy();
        boolean changed = !options.equals(oldOptions);
        try {
            if (changed) {
                source.settings().change(unused -> ownOptions.apply(options));
            }
            if (!policy.equals(oldPolicy)) {
                source.settings().setPolicy(ownPolicy.apply(policy));
            }
        } catch (RuntimeException e) {
            log.warn(
                    "Pool '{}' keeps its settings, because the new ones of pool '{}' do not suit it",
                    source.pool().name(),
                    leader.pool().name());
        }
        return changed;
    }
}
