name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          # The upgrade tests run earlier releases, which they take from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      # The tests of confinement need user namespaces, which Ubuntu's runners restrict.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # It runs the tests on Node 24 as well.
      - run: bash .ci/run

  # What a student does, and the tests that need nothing of Linux. Those were tried under Wine
  # (npm run wine), but these jobs have not yet run on a real Windows or macOS.
  laptops:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: The first start, in Windows PowerShell 5.1
        if: runner.os == 'Windows'
        shell: powershell
        run: node mcplab watch
      - name: The first start
        if: runner.os != 'Windows'
        run: node mcplab watch
      - run: node mcplab check --solution
      - run: node mcplab call 5 --solution echo message=hello
      - run: node mcplab doctor 6 --solution
      - run: >-
          node node_modules/vitest/vitest.mjs run --project kit
          tests/grader/awkward tests/grader/http-client tests/grader/judge tests/grader/layers
          tests/grader/properties tests/grader/scoring tests/http/ tests/library
          tests/quiz/banks tests/quiz/export tests/round-trips/ tests/stateless/ tests/tasks/
          tests/web/markup tests/workbench/arguments tests/workbench/call tests/workspace/update
