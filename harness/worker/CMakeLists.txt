# main() of a checks program. The checks are linked beside it, and register themselves.
assay_library(worker . PUBLIC assay_check
              PRIVATE assay_console assay_ipc assay_journal assay_limits assay_node assay_plan GTest::gtest)

add_executable(gpu-assay-checks $<TARGET_OBJECTS:assay_worker>)
target_link_libraries(gpu-assay-checks PRIVATE assay_worker $<TARGET_NAME_IF_EXISTS:assay_checks>)
