# CTest reads this at every call, so the tests are always those of the GPUs that the node has now.

get_filename_component(assay_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/gpu-assay" ABSOLUTE)
execute_process(COMMAND "${assay_program}" ctest-step list OUTPUT_VARIABLE assay_tests RESULT_VARIABLE assay_status)
if(assay_status EQUAL 0)
  cmake_language(EVAL CODE "${assay_tests}")
else()
  # A suite that cannot list its tests must not pass for one that has none.
  add_test(assay.list "${assay_program}" ctest-step list)
endif()
