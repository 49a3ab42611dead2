# main() of a checks program.
assay_library(worker . PUBLIC assay_check PRIVATE assay_journal)

add_executable(gpu-assay-checks)
target_sources(gpu-assay-checks PRIVATE $<TARGET_OBJECTS:assay_worker>)
target_link_libraries(gpu-assay-checks PRIVATE assay_worker $<TARGET_NAME_IF_EXISTS:assay_checks>)
set_target_properties(gpu-assay-checks PROPERTIES LINKER_LANGUAGE CXX)
