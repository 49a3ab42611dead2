#include <fmt/core.h>
#include <unistd.h>

#include "harness/cli/command.hpp"
#include "harness/verdict/judge_run.hpp"
#include "reports/console.hpp"
#include "reports/printable.hpp"
#include "reports/run_reports.hpp"

namespace assay {
namespace {

struct Options {
  Path run;
  std::vector<Path> thresholds;
  Path out;
};

/// Empty when there is nowhere to write. A judgement by other limits never replaces the run's own.
Path output_folder(const Options& options, const Report& report) {
  if (!options.out.empty()) {
    refuse_run_folder(options.out, options.thresholds.empty() ? options.run : Path());
    return options.out;
  }
  if (access(options.run.c_str(), W_OK) != 0) {
    return {};
  }
  if (options.thresholds.empty()) {
    return options.run;
  }
  std::string limits;
  for (const ThresholdFile& file : report.plan.thresholds) {
    limits += file.text;
  }
  return options.run / ("rejudged-" + sha256(limits).substr(0, 8));
}

int report_on(const Options& options) {
  const Report report = judge_run(options.run, options.thresholds);
  if (const Path folder = output_folder(options, report); folder.empty()) {
    fmt::print("No reports written, as {} is read-only; --out names another folder.\n\n",
               printable(options.run.native()));
  } else {
    write_reports(report, folder);
    fmt::print("Reports: {}\n\n", printable((folder / "report.html").native()));
  }
  fmt::print("{}", report_text(report, stdout_style()));
  return exit_code(report.verdict);
}

CommandBody declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("run", options->run, "A run folder")->required()->type_name("RUN");
  app.add_option("--thresholds", options->thresholds, "Judge by this file on top of the run's own limits; repeatable")
      ->allow_extra_args(false)
      ->type_name("FILE");
  app.add_option("--out", options->out, "Where the reports go; by default RUN, or RUN/rejudged-* with --thresholds")
      ->type_name("DIR");
  return [options] { return report_on(*options); };
}

const Command kReport("report", "Rebuild a run's reports from its journal, or judge it by other limits",
                      {"gpu-assay report assay-runs/latest",
                       "gpu-assay report assay-runs/latest --thresholds contract.json --out by-contract"},
                      declare);

}  // namespace
}  // namespace assay
