# The suite's own tests: one program a folder. None needs a GPU.

include(GoogleTest)
find_package(rapidcheck REQUIRED)

assay_library(testing common PUBLIC assay_model GTest::gtest GTest::gmock rapidcheck)
target_compile_definitions(assay_testing PRIVATE ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

assay_selftest(support assay_support)

assay_selftest(journal assay_journal)

add_subdirectory(standin)
# health

assay_selftest(limits assay_limits nlohmann_json::nlohmann_json)

# reports

# gpu

# runner
