name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90 # the first run downloads CIFAR-10 from a slow host
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # tests/upgrade takes the released versions from the history
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - id: cifar
        uses: actions/cache@v4
        with:
          path: ~/cifar-10-binary.tar.gz
          key: cifar-10-binary
      - if: steps.cifar.outputs.cache-hit != 'true'
        run: curl --fail --location --retry 3 -o ~/cifar-10-binary.tar.gz https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz
      - run: HINGELAB_TEST_CIFAR10=~/cifar-10-binary.tar.gz .ci/run
