# Shared by the smoke scripts: a scratch folder, and one application at a time on a free loopback port.
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
pid=

stop() {
    if [ -n "$pid" ]; then
        kill "$pid" 2>/dev/null || true
        wait "$pid" || true
        pid=
    fi
}
trap 'stop; rm -rf "$scratch"' EXIT

fail() {
    [ ! -f "$scratch/log" ] || cat "$scratch/log" >&2
    echo "FAILED: $*" >&2
    exit 1
}

# built_version CHECKOUT: prints the version of the jars that were last built there.
built_version() {
    sed -n 's/^version=//p' "$1/cpool-core/target/maven-archiver/pom.properties"
}

# start JAVA_ARGUMENT...: runs a Boot web application and waits until it answers.
start() {
    : >"$scratch/log"
    "$java" "$@" --server.address=127.0.0.1 --server.port=0 >>"$scratch/log" 2>&1 &
    pid=$!
    for _ in $(seq 600); do
        if grep -q ' : Started .* in ' "$scratch/log"; then
            port=$(sed -n 's/.*Tomcat started on port \([0-9]*\).*/\1/p' "$scratch/log")
            return
        fi
        kill -0 "$pid" 2>/dev/null || fail "the application ended while starting"
        sleep 0.2
    done
    fail "the application did not start in 2 minutes"
}

# expect PATH PATTERN [CURL_OPTION...]: the request succeeds and its body matches.
expect() {
    local body
    body=$(curl -sS --noproxy '*' --max-time 30 --fail-with-body "${@:3}" "http://127.0.0.1:$port$1") || fail "$1: $body"
    grep -Eq -- "$2" <<<"$body" || fail "$1 does not match $2: $body"
}
