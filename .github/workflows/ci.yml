# This workflow passes actionlint, but has not been run. Nor has the path that starts servers through Testcontainers.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The API check builds the previous release.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      # The servers run in containers. PgBouncer and replication need installed programs, and their tests are skipped
      # where the runner lacks those; .ci/run has them all.
      - name: Test
        run: mvn -B --no-transfer-progress verify
      - name: Compare the API with the previous release
        run: .ci/api-check
      - name: Run an application on the release
        run: .ci/consumer-smoke
