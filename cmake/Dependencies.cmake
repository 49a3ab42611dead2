# Third-party libraries. ci/setup.sh installs them all.

find_package(Threads REQUIRED)
find_package(GTest 1.11 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(pugixml REQUIRED)
find_path(ASSAY_MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_path(ASSAY_RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
include_directories(SYSTEM "${ASSAY_MUSTACHE_INCLUDE_DIR}" "${ASSAY_RAPIDJSON_INCLUDE_DIR}")
find_library(ASSAY_NUMA_LIBRARY numa REQUIRED)
find_library(ASSAY_MD_LIBRARY md REQUIRED)

# NVML, cuBLASLt and NCCL are loaded at run time; only their headers are needed to build.
add_library(assay_nvidia_headers INTERFACE)
set(fetched "${PROJECT_SOURCE_DIR}/build/nvidia") # where ci/setup.sh puts what the toolkit lacks
foreach(header nvml cublasLt nccl)
  string(TOUPPER "ASSAY_${header}_INCLUDE_DIR" folder)
  find_path(${folder} ${header}.h HINTS "${fetched}/${header}/include" ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
  target_include_directories(assay_nvidia_headers SYSTEM INTERFACE "${${folder}}")
endforeach()
target_include_directories(assay_nvidia_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})

# In the build folder, the programs find the libraries whose headers they were built with.
list(APPEND CMAKE_BUILD_RPATH "${ASSAY_CUBLASLT_INCLUDE_DIR}/../lib" "${ASSAY_NCCL_INCLUDE_DIR}/../lib")
