# Add to .gitlab-ci.yml, and create a pipeline schedule. Each node needs gpu-assay in /opt/gpu-assay and a shell
# runner that is tagged with the node's name.
gpu-assay:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  parallel:
    matrix:
      - NODE: [node01, node02]
  tags: [$NODE]
  timeout: 30m
  variables:
    GIT_STRATEGY: none
  script:
    - /opt/gpu-assay/share/gpu-assay/ci/nightly.sh assay-run --plan standard
  artifacts:
    when: always
    expire_in: 90 days
    paths: [assay-run]
    reports:
      junit: assay-run/junit.xml
