package io.cpool.jdbc.internal.dialect.base;

/** Tells whether a driver has sent anything, so that an {@code unwrap} which sent nothing costs no round trip. */
public interface TrafficDetector {
    /** For a driver that does not tell, so that traffic is always assumed. */
    TrafficDetector BLIND = new TrafficDetector() {
        @Override
        public void clear() {}

        @Override
        public boolean sawTraffic() {
            return true;
        }
    };

    void clear();

    /** Says whether anything may have been sent since {@link #clear}. */
    boolean sawTraffic();
}
