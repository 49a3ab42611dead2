file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gpu-assay ${sources})
target_link_libraries(gpu-assay PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json assay_check assay_ctest assay_prove)
add_dependencies(gpu-assay gpu-assay-checks)

target_link_libraries(gpu-assay PRIVATE assay_health assay_kernel_log)

target_link_libraries(gpu-assay PRIVATE assay_calibrate assay_limits assay_verdict)

target_link_libraries(gpu-assay PRIVATE assay_verdict assay_limits assay_reports assay_fleet assay_evidence)
