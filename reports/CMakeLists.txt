# The checks program prints its cases too, so the console is a library apart from the file writers.
add_library(assay_console STATIC aligned.cpp console.cpp printable.cpp summary.cpp wording.cpp)
target_link_libraries(assay_console PUBLIC assay_model PRIVATE nlohmann_json::nlohmann_json)

assay_library(html html PUBLIC assay_console nlohmann_json::nlohmann_json)

assay_library(reports formats PUBLIC assay_console PRIVATE assay_health assay_html pugixml::pugixml)
target_sources(assay_reports PRIVATE readings.cpp run_reports.cpp)

assay_library(fleet fleet PUBLIC assay_console PRIVATE assay_reports assay_html assay_verdict assay_journal)

assay_library(evidence evidence PUBLIC assay_model PRIVATE assay_reports assay_health assay_plan assay_verdict nlohmann_json::nlohmann_json)
