# The suite's own tests: one program a folder. None needs a GPU.

include(GoogleTest)
find_package(rapidcheck REQUIRED)

assay_library(testing common PUBLIC assay_model GTest::gtest GTest::gmock rapidcheck)
target_compile_definitions(assay_testing PRIVATE ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

assay_selftest(support assay_support)

assay_selftest(journal assay_journal)

add_subdirectory(standin)

file(GLOB health_checks CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/checks/health_*.cpp")
add_library(health_checks OBJECT ${health_checks}) # without the checks that need CUDA
target_link_libraries(health_checks PUBLIC assay_check assay_node)
assay_selftest(health health_checks assay_console assay_nvidia_headers assay_standin assay_verdict)

assay_selftest(kernel_log assay_health assay_kernel_log)

assay_selftest(limits assay_limits nlohmann_json::nlohmann_json)
assay_selftest(verdict assay_verdict assay_journal assay_limits)
assay_selftest(calibrate assay_suite assay_calibrate assay_verdict assay_journal assay_limits)

assay_selftest(reports assay_reports assay_evidence assay_verdict assay_journal pugixml::pugixml
               nlohmann_json::nlohmann_json)
target_compile_definitions(selftest-reports PRIVATE ASSAY_PROGRAM="$<TARGET_FILE:gpu-assay>")
add_dependencies(selftest-reports gpu-assay)

assay_selftest(fleet assay_fleet assay_verdict assay_journal pugixml::pugixml nlohmann_json::nlohmann_json)

assay_selftest(workloads assay_burn assay_peer assay_verdict)

# The one self-test that uses a GPU, if there is one.
add_executable(gpu-assay-loopback loopback/loopback_test.cpp)
target_link_libraries(gpu-assay-loopback PRIVATE assay_burn assay_peer GTest::gmock GTest::gtest_main)
add_test(NAME loopback COMMAND gpu-assay-loopback)
set_tests_properties(loopback PROPERTIES LABELS loopback RUN_SERIAL ON TIMEOUT 300 SKIP_REGULAR_EXPRESSION "there is no GPU")

assay_selftest(plan assay_check assay_supervisor)

add_subdirectory(scripted)
add_library(assay_suite STATIC runner/suite.cpp)
target_link_libraries(assay_suite PUBLIC assay_standin PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
target_compile_definitions(assay_suite PRIVATE ASSAY_CTEST="${CMAKE_CTEST_COMMAND}")
add_dependencies(assay_suite scripted-suite)

assay_selftest(runner assay_journal assay_suite)
get_target_property(sources selftest-runner SOURCES)
list(FILTER sources EXCLUDE REGEX "/suite\\.cpp$")
set_target_properties(selftest-runner PROPERTIES SOURCES "${sources}")

assay_selftest(cluster assay_suite)
