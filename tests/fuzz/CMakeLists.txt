# A project of its own, as libFuzzer needs Clang and the parser needs no CUDA:
#   CXX=clang++ cmake -S tests/fuzz -B build/fuzz && cmake --build build/fuzz
#   mkdir -p build/fuzz/corpus && build/fuzz/log-fuzzer -max_total_time=120 build/fuzz/corpus tests/fuzz/seeds
cmake_minimum_required(VERSION 3.25)
project(gpu-assay-fuzz CXX)

find_package(fmt 8 REQUIRED)

set(root "${PROJECT_SOURCE_DIR}/../..")
file(GLOB parser "${root}/harness/kernel_log/*.cpp")
add_executable(log-fuzzer log_fuzzer.cpp ${parser} "${root}/harness/health/events.cpp" "${root}/harness/health/xids.cpp"
                          "${root}/harness/support/files.cpp" "${root}/harness/support/pci.cpp"
                          "${root}/harness/support/text.cpp")
target_include_directories(log-fuzzer PRIVATE "${root}")
target_compile_features(log-fuzzer PRIVATE cxx_std_20)
target_compile_definitions(log-fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(log-fuzzer PRIVATE -O1 -g ${sanitizers})
target_link_libraries(log-fuzzer PRIVATE fmt::fmt md ${sanitizers})
