#include "reports/run_reports.hpp"

#include "reports/formats/csv.hpp"
#include "reports/formats/junit.hpp"
#include "reports/formats/ocp.hpp"
#include "reports/formats/prometheus.hpp"
#include "reports/formats/report_json.hpp"
#include "reports/html/report_html.hpp"

namespace assay {

void write_reports(const Report& report, const Path& folder) {
  std::filesystem::create_directories(folder);
  write_file(folder / "junit.xml", junit_xml({junit_suite(report)}));
  write_file(folder / "report.json", report_json(report));
  for (const auto& [name, text] : table_files(report)) {
    write_file(folder / name, text);
  }
  write_file(folder / "gpu-assay.prom", prometheus_text(report));
  write_file(folder / "ocp.jsonl", ocp_stream(report));
  write_file(folder / "report.html", report_html(report));
}

}  // namespace assay
