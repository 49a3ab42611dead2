# Copy to .github/workflows/. Each node needs gpu-assay in /opt/gpu-assay and a self-hosted runner that is labelled
# with the node's name.
name: gpu-assay
on:
  schedule:
    - cron: "30 2 * * *"
  workflow_dispatch:
permissions:
  checks: write
jobs:
  judge:
    strategy:
      fail-fast: false
      matrix:
        node: [node01, node02]
    runs-on: [self-hosted, "${{ matrix.node }}"]
    timeout-minutes: 30
    steps:
      - run: /opt/gpu-assay/share/gpu-assay/ci/nightly.sh assay-run --plan standard
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: gpu-assay-${{ matrix.node }}
          path: assay-run
          retention-days: 90
          if-no-files-found: error
      - if: always()
        uses: mikepenz/action-junit-report@v5
        with:
          check_name: gpu-assay ${{ matrix.node }}
          report_paths: assay-run/junit.xml
          require_tests: true
