#include <fmt/core.h>

#include "harness/cli/command.hpp"
#include "harness/support/errors.hpp"
#include "harness/verdict/judge_run.hpp"
#include "reports/evidence/archive.hpp"
#include "reports/evidence/subject.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

struct Options {
  Path run;
  std::optional<std::string> gpu;
  std::vector<Path> attachments;
  std::vector<Path> thresholds;
  Path out;
};

/// A name that is not taken, unless the user gave that very name: an earlier archive may hold other attachments.
Path archive_path(const Path& out, const std::string& name) {
  if (out.native().ends_with(".tar.gz") || out.extension() == ".tgz") {
    return out;
  }
  Path path = out / (name + ".tar.gz");
  for (int copy = 2; std::filesystem::exists(path); ++copy) {
    path = out / fmt::format("{}-{}.tar.gz", name, copy);
  }
  return path;
}

int gather(const Options& options) {
  const Report report = judge_run(options.run, options.thresholds);
  const auto subject = options.gpu ? std::optional(evidence_subject(report, *options.gpu)) : std::nullopt;
  const Path archive = archive_path(options.out, evidence_name(report, subject));
  std::filesystem::create_directories(std::filesystem::absolute(archive).parent_path());
  const std::string headline = write_evidence(report, subject, options.attachments, archive);
  fmt::print("{}\n{}\n", printable(headline), printable(archive.native()));
  return 0;
}

CommandBody declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("run", options->run, "A run folder")->required()->type_name("RUN");
  app.add_option("--gpu", options->gpu, "Serial number, UUID, PCI address or index; by default the whole node")
      ->type_name("ID");
  app.add_option("--attach", options->attachments, "A file to add, such as nvidia-bug-report.log.gz; repeatable")
      ->allow_extra_args(false)
      ->type_name("FILE");
  app.add_option("--thresholds", options->thresholds, "Judge by this file on top of the run's own limits; repeatable")
      ->allow_extra_args(false)
      ->type_name("FILE");
  app.add_option("--out", options->out, "A name that ends in .tar.gz, or a folder; by default the current one")
      ->type_name("PATH");
  return [options] { return gather(*options); };
}

const Command kEvidence("evidence", "Pack what a vendor needs about one GPU, or the node, into one archive",
                        {"gpu-assay evidence runs/node07 --gpu 0000:9a:00.0 --attach nvidia-bug-report.log.gz",
                         "gpu-assay evidence runs/node07"},
                        declare);

}  // namespace
}  // namespace assay
