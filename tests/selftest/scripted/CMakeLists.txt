# A second suite, laid out like an install: the real gpu-assay beside a checks program whose checks are scripted.

set(suite "${PROJECT_BINARY_DIR}/selftest/scripted")

add_executable(scripted-checks checks.cpp script.cpp)
set_target_properties(scripted-checks PROPERTIES OUTPUT_NAME gpu-assay-checks RUNTIME_OUTPUT_DIRECTORY "${suite}/bin")
target_link_libraries(scripted-checks PRIVATE assay_worker assay_plan)

configure_file(model.json "${suite}/share/gpu-assay/thresholds/models/scripted.json" COPYONLY)
file(COPY "${PROJECT_SOURCE_DIR}/cmake/ctest" DESTINATION "${suite}/share/gpu-assay")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/reports/templates" "${suite}/share/gpu-assay/templates" SYMBOLIC)

add_custom_command(OUTPUT "${suite}/bin/gpu-assay" DEPENDS gpu-assay
                   COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:gpu-assay> "${suite}/bin/gpu-assay")
add_custom_target(scripted-suite DEPENDS "${suite}/bin/gpu-assay" scripted-checks)
