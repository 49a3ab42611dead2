#include "reports/run_reports.hpp"

#include "reports/formats/csv.hpp"
#include "reports/formats/junit.hpp"
#include "reports/formats/report_json.hpp"

namespace assay {

void write_reports(const Report& report, const Path& folder) {
  std::filesystem::create_directories(folder);
  write_file(folder / "junit.xml", junit_xml({junit_suite(report)}));
  write_file(folder / "report.json", report_json(report));
  for (const auto& [name, text] : table_files(report)) {
    write_file(folder / name, text);
  }
}

}  // namespace assay
