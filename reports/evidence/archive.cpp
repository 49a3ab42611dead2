#include "reports/evidence/archive.hpp"

#include <unistd.h>

#include <algorithm>

#include "harness/journal/json.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "reports/evidence/subject.hpp"
#include "reports/evidence/summary.hpp"
#include "reports/printable.hpp"
#include "reports/run_reports.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

namespace fs = std::filesystem;

/// A folder in which the archive is put together, beside it, so that the last step is a rename.
class Staging {
 public:
  explicit Staging(const Path& archive) : path_(fmt::format("{}.{}.part", fs::absolute(archive).native(), getpid())) {
    if (std::error_code error; !fs::create_directory(path_, error)) {
      throw InputError("cannot write {}: {}", archive.native(), error.message());
    }
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const Path& path() const { return path_; }

 private:
  Path path_;
};

/// A path within `folder` that is not taken, though two files of the same name are added.
std::string free_name(const Path& folder, const std::string& part, const Path& file) {
  fs::create_directories(folder / part);
  const std::string name = safe_file_name(file.filename());
  std::string path = fmt::format("{}/{}", part, name);
  for (int copy = 2; fs::exists(folder / path); ++copy) {
    path = fmt::format("{}/{}-{}", part, copy, name);
  }
  return path;
}

std::vector<std::string> add_limits(const RunPlan& plan, const Path& folder) {
  std::vector<std::string> paths;
  for (const ThresholdFile& file : plan.thresholds) {
    paths.push_back(free_name(folder, "thresholds", file.path));
    write_file(folder / paths.back(), file.text);
  }
  return paths;
}

std::vector<std::string> add_attachments(const std::vector<Path>& files, const Path& folder) {
  std::vector<std::string> paths;
  for (const Path& file : files) {
    if (!fs::is_regular_file(file)) {
      throw InputError("cannot attach {}: it is not a file", file.native());
    }
    paths.push_back(free_name(folder, "attachments", file));
    fs::copy_file(file, folder / paths.back());
  }
  return paths;
}

void add_health(const Report& report, const Path& folder) {
  std::string log;
  for (const Event& event : report.events) {
    log += printable_lines(event.text) + "\n";
  }
  write_file(folder / "kernel-log.txt", log);
  using Json = nlohmann::ordered_json;
  Json readings{{"before", or_null<Json>(report.before)}, {"after", or_null<Json>(report.after)}};
  for (const JudgedCase& judged : report.cases) {
    if (const auto& node = judged.record.health.node) {
      readings[case_name(judged, report.plan)] = *node;
    }
  }
  write_file(folder / "readings.json", dump_json(readings, 1) + "\n");
}

/// In the form that `sha256sum --check` reads.
void add_checksums(const Path& folder) {
  std::map<std::string, std::string> sums;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) {
      sums[entry.path().lexically_relative(folder)] = sha256_of_file(entry.path());
    }
  }
  std::string text;
  for (const auto& [path, sum] : sums) {
    text += fmt::format("{}  {}\n", sum, path);
  }
  write_file(folder / "SHA256SUMS", text);
}

}  // namespace

std::string evidence_name(const Report& report, const std::optional<Gpu>& subject) {
  std::string time = format_time(report.plan.started);
  std::erase_if(time, [](char letter) { return letter == '-' || letter == ':'; });
  return safe_file_name(fmt::format("evidence-{:.80}-{:.40}-{}", report.plan.host,
                                    subject ? subject->serial.value_or(subject->pci) : "node", time));
}

std::string write_evidence(const Report& whole, const std::optional<Gpu>& subject, const std::vector<Path>& attachments,
                           const Path& archive) {
  const Report report = narrowed(whole, subject);
  const std::string name = evidence_name(report, subject);
  const Staging staging(archive);
  const Path folder = staging.path() / name;
  const std::vector<std::string> attached = add_attachments(attachments, folder);
  write_reports(report, folder / "reports");
  write_file(folder / "README.txt", evidence_summary(report, subject, add_limits(report.plan, folder), attached));
  add_health(report, folder);
  add_checksums(folder);
  const Path packed = staging.path() / "packed";
  output_of({"/usr/bin/env", "tar", "-czf", packed, "-C", staging.path(), name});
  fs::rename(packed, archive);
  return report.headline;
}

}  // namespace assay
