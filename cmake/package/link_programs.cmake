# Puts the programs of the .deb on the PATH.

file(MAKE_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}/usr/bin")
foreach(program gpu-assay gpu-assay-checks)
  file(CREATE_LINK "${CPACK_PACKAGING_INSTALL_PREFIX}/bin/${program}" "${CPACK_TEMPORARY_DIRECTORY}/usr/bin/${program}"
       SYMBOLIC)
endforeach()
