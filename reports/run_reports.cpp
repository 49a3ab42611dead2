#include "reports/run_reports.hpp"

#include "harness/support/errors.hpp"
#include "reports/formats/csv.hpp"
#include "reports/formats/junit.hpp"
#include "reports/formats/ocp.hpp"
#include "reports/formats/prometheus.hpp"
#include "reports/formats/report_json.hpp"
#include "reports/html/report_html.hpp"

namespace assay {
namespace {

struct Format {
  const char* file;
  std::string (*text)(const Report&);
};

constexpr std::array kFormats{
    Format{"junit.xml", [](const Report& report) { return junit_xml({junit_suite(report)}); }},
    Format{"report.json", report_json}, Format{"gpu-assay.prom", prometheus_text}, Format{"ocp.jsonl", ocp_stream},
    Format{"report.html", report_html}};

}  // namespace

void write_reports(const Report& report, const Path& folder) {
  std::filesystem::create_directories(folder);
  for (const auto& [name, write] : kFormats) {  // should the disk fill, no older verdict is left among the new
    std::filesystem::remove(folder / name);
  }
  for (const auto& [name, write] : kFormats) {
    write_file(folder / name, write(report));
  }
  for (const auto& [name, text] : table_files(report)) {
    write_file(folder / name, text);
  }
}

void refuse_run_folder(const Path& out, const Path& own) {
  if (std::filesystem::exists(out / "plan.json") && (own.empty() || !std::filesystem::equivalent(out, own))) {
    throw InputError("--out {} would overwrite that run's own reports; name another folder", out.native());
  }
}

}  // namespace assay
