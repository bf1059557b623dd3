name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install nvcc, which compiles the kernels though there is no card to run them
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends nvidia-cuda-toolkit g++-12
      - run: .ci/run
