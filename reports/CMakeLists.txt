# The checks program prints its cases too, so the console is a library apart from the file writers.
add_library(assay_console STATIC console.cpp printable.cpp summary.cpp wording.cpp)
target_link_libraries(assay_console PUBLIC assay_model PRIVATE nlohmann_json::nlohmann_json)

assay_library(reports formats PUBLIC assay_console PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
target_sources(assay_reports PRIVATE run_reports.cpp)
