assay_library(checks checks OBJECT PUBLIC assay_burn assay_node assay_peer)
add_subdirectory(benchmarks)

option(ASSAY_SELFTESTS "Build the suite's own tests" ON)
if(ASSAY_SELFTESTS)
  add_subdirectory(selftest)
endif()
