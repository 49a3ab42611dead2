# A stand-in driver, and assay_standin, with which a self-test makes a node of it (node.hpp).

add_library(standin_scenario STATIC driver/scenario.cpp)
set_target_properties(standin_scenario PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(standin_scenario PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(standin_scenario PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

set(folder "${PROJECT_BINARY_DIR}/selftest/standin")
add_library(standin_nvml SHARED driver/nvml_identity.cpp driver/nvml_state.cpp)
add_library(standin_cuda SHARED driver/cuda.cpp)
set_target_properties(standin_nvml PROPERTIES OUTPUT_NAME nvidia-ml VERSION 580.95.05)
set_target_properties(standin_cuda PROPERTIES OUTPUT_NAME cuda)
foreach(library standin_nvml standin_cuda)
  set_target_properties(${library} PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_link_libraries(${library} PRIVATE standin_scenario assay_nvidia_headers)
endforeach()

assay_library(standin . PUBLIC standin_scenario assay_testing PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(assay_standin PRIVATE ASSAY_STANDIN_DIR="${folder}")
add_dependencies(assay_standin standin_nvml standin_cuda)
