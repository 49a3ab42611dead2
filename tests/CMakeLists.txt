option(ASSAY_SELFTESTS "Build the suite's own tests" ON)
if(ASSAY_SELFTESTS)
  add_subdirectory(selftest)
endif()
