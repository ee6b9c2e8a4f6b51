# Copy this to .github/workflows/input-tests.yml. It expects retap as a git submodule.
name: Input tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RETAP_SOURCE: external/retap
  SCRIPTS: tests/input

jobs:
  test:
    name: Shard ${{ matrix.shard }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - name: Install git
        run: apt-get update && apt-get install -y ca-certificates git

      - uses: actions/checkout@v4
        with:
          submodules: true

      - name: Find retap's version
        id: retap
        run: echo "commit=$(git -c safe.directory='*' rev-parse "HEAD:$RETAP_SOURCE")" >>"$GITHUB_OUTPUT"

      - uses: actions/cache@v4
        id: cache
        with:
          path: ${{ env.RETAP_SOURCE }}/build
          key: retap-debian12-${{ steps.retap.outputs.commit }}

      - name: Install retap's libraries
        run: '"$RETAP_SOURCE/scripts/install-packages" build'

      - name: Build retap
        if: steps.cache.outputs.cache-hit != 'true'
        run: '"$RETAP_SOURCE/scripts/build"'

      # Build your game here.

      # retap sees that it is on GitHub, and puts each failure on its script's line.
      - name: Run the scripts
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          mkdir reports
          "$RETAP_SOURCE/build/retap" test "$SCRIPTS" --shard "$SHARD" -j "$(nproc)" --timeout 120s \
            --junit reports/junit.xml --html reports/index.html --artifacts reports/failures

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: input-tests-${{ matrix.shard }}
          path: reports
