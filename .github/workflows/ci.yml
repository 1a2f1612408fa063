name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests run earlier releases, which they take from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      # The tests of confinement need user namespaces, which Ubuntu's runners restrict.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # It runs the tests on Node 24 as well.
      - run: bash .ci/run
