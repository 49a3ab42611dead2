# Built only when asked for by name, and never run by ctest.

add_executable(benchmark-reports EXCLUDE_FROM_ALL reports_benchmark.cpp generated_run.cpp generated_checks.cpp)
target_link_libraries(benchmark-reports PRIVATE assay_journal)
add_dependencies(benchmark-reports gpu-assay)

add_executable(benchmark-log EXCLUDE_FROM_ALL log_benchmark.cpp)
target_link_libraries(benchmark-log PRIVATE assay_kernel_log)

# The fuzzer is linked by a project of its own. This gives clang-tidy its compile command.
add_library(log-fuzzer-source OBJECT EXCLUDE_FROM_ALL ../fuzz/log_fuzzer.cpp)
target_link_libraries(log-fuzzer-source PRIVATE assay_health assay_kernel_log)
