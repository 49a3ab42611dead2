# A relocatable tarball, and a .deb of the same tree under /opt/gpu-assay.

option(ASSAY_BUNDLE_LIBRARIES "Install cuBLASLt and NCCL with the suite, for nodes that lack them" OFF)
if(ASSAY_BUNDLE_LIBRARIES)
  # The programs load them by these names, through the same run path as the other libraries.
  set(cublaslt_name libcublasLt.so.${CUDAToolkit_VERSION_MAJOR})
  set(nccl_name libnccl.so.2)
  foreach(library cublaslt nccl)
    string(TOUPPER "ASSAY_${library}" prefix)
    find_library(${prefix}_LIBRARY ${${library}_name} HINTS "${${prefix}_INCLUDE_DIR}/.." PATH_SUFFIXES lib lib64 REQUIRED)
    file(REAL_PATH "${${prefix}_LIBRARY}" file)
    install(FILES "${file}" DESTINATION "${library_folder}" RENAME ${${library}_name})
  endforeach()
endif()

install(DIRECTORY docs DESTINATION share/doc/gpu-assay)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/gpu-assay)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME "${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "${PROJECT_NAME}" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION "Measures, verifies and judges the NVIDIA GPUs of a node, and writes JUnit reports.")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/package/options.cmake")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS cmake)

include(CPack)
