# The checks program prints its cases too, so the console is a library apart from the file writers.
add_library(assay_console STATIC aligned.cpp console.cpp printable.cpp summary.cpp wording.cpp)
target_link_libraries(assay_console PUBLIC assay_model PRIVATE nlohmann_json::nlohmann_json)

find_path(ASSAY_MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
assay_library(html html PUBLIC assay_console nlohmann_json::nlohmann_json)
target_include_directories(assay_html SYSTEM PRIVATE "${ASSAY_MUSTACHE_INCLUDE_DIR}")

assay_library(reports formats PUBLIC assay_console PRIVATE assay_html pugixml::pugixml)
target_sources(assay_reports PRIVATE run_reports.cpp)
