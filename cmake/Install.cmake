# The build folder has the layout of an install, since the programs find their data relative to themselves.

set(data_folder share/gpu-assay)

# assay_data(<source folder> <name>): makes a folder of the source tree share/gpu-assay/<name>.
function(assay_data folder name)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}")
    install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}/" DESTINATION "${data_folder}/${name}")
  endif()
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${data_folder}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${data_folder}/${name}" SYMBOLIC)
endfunction()

assay_data(thresholds thresholds)
assay_data(reports/templates templates)

install(TARGETS gpu-assay gpu-assay-checks RUNTIME DESTINATION bin)
