# Grades a class on four machines. Copy it to .github/workflows/ of a PRIVATE repository that holds
# the kit, submissions.zip and course.yaml: the artifacts hold students' names, work and grades.
name: Grade the class

on:
  workflow_dispatch:
    inputs:
      seed:
        description: One seed for the whole class
        type: number
        required: true

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - run: npm ci --omit=dev
      - name: Allow the sandbox
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: node mcplab grade submissions.zip --course course.yaml --out out --seed "$SEED" --shard "$SHARD"
        env:
          SEED: ${{ inputs.seed }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: out/
          retention-days: 1

  merge:
    needs: grade
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - run: npm ci --omit=dev
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: node mcplab merge shards/* --out grades
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: grades
          path: grades/
          retention-days: 7
