cmake_minimum_required(VERSION 3.25)
project(gpu-assay VERSION 0.1.0 DESCRIPTION "Acceptance suite for NVIDIA GPUs" LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Toolchain)
include(Dependencies)
include(Targets)

enable_testing()
add_subdirectory(kernels)
add_subdirectory(harness)
add_subdirectory(reports)
add_subdirectory(harness/worker)
add_subdirectory(harness/cli)
add_subdirectory(tests)

include(Install)
include(Package)
