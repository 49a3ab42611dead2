# CTest hides what tests print, so the verdict is printed again after its own summary.

get_filename_component(assay_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/gpu-assay" ABSOLUTE)
if(EXISTS "${assay_program}")
  set(CTEST_CUSTOM_POST_TEST "\"${assay_program}\" ctest-step summary")
endif()
set(CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE 65536)
