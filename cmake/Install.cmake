# The build folder has the layout of an install, since the programs find their data relative to themselves.

set(data_folder share/gpu-assay)

# assay_data(<source folder> <name>): makes a folder of the source tree share/gpu-assay/<name>.
function(assay_data folder name)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}/" DESTINATION "${data_folder}/${name}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${data_folder}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${data_folder}/${name}" SYMBOLIC)
endfunction()

assay_data(thresholds thresholds)
assay_data(reports/templates templates)
install(DIRECTORY ci/kubernetes ci/slurm ci/systemd DESTINATION "${data_folder}" USE_SOURCE_PERMISSIONS)
install(DIRECTORY ci/templates/ DESTINATION "${data_folder}/ci" USE_SOURCE_PERMISSIONS)

# Copies, not links: these scripts find the programs relative to themselves.
foreach(script tests summary)
  configure_file(cmake/ctest/${script}.cmake "${data_folder}/ctest/${script}.cmake" COPYONLY)
endforeach()
install(DIRECTORY cmake/ctest DESTINATION "${data_folder}")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/${data_folder}/ctest/tests.cmake")
file(CONFIGURE OUTPUT CTestCustom.cmake CONTENT "include(\"@PROJECT_BINARY_DIR@/@data_folder@/ctest/summary.cmake\")\n")

# An install needs only the driver and the C and C++ runtimes; the other libraries travel with it.
set(library_folder lib/gpu-assay)
set_target_properties(gpu-assay gpu-assay-checks PROPERTIES INSTALL_RPATH "$ORIGIN/../${library_folder}")
install(TARGETS gpu-assay gpu-assay-checks RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION "${library_folder}"
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
