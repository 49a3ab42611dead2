#include <fmt/core.h>

#include "harness/calibrate/calibration.hpp"
#include "harness/cli/command.hpp"
#include "harness/support/errors.hpp"
#include "harness/verdict/judge_run.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

struct Options {
  std::vector<Path> runs;
  std::vector<Path> thresholds;
  Path out;
};

int calibrate_runs(const Options& options) {
  if (std::filesystem::exists(options.out)) {
    throw InputError("{} exists; remove it, or choose another name", options.out.native());
  }
  Observations observations;
  for (const Path& run : options.runs) {
    observations.add(run, judge_run(run, options.thresholds));
  }
  const Calibration calibration = calibrate(observations);
  if (options.out.empty()) {
    fmt::print("{}", calibration.file);
  } else {
    write_file(options.out, calibration.file);
  }
  for (const std::string& note : calibration.notes) {
    fmt::print(stderr, "note: {}\n", printable(note));
  }
  fmt::print(options.out.empty() ? stderr : stdout, "{}\n", printable(calibration.summary));
  return 0;
}

CommandBody declare(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.add_option("RUN", options->runs, "Run folders of known-good GPUs of one model")->required();
  app.add_option("--out", options->out, "The new threshold file (default: standard output)")->type_name("FILE");
  app.add_option("--thresholds", options->thresholds,
                 "Judge the runs with this layer on top, to tell whether they are good")
      ->type_name("FILE")
      ->allow_extra_args(false);
  return [options] { return calibrate_runs(*options); };
}

const Command kCalibrate("calibrate", "Write a threshold file from runs of known-good GPUs",
                         {"gpu-assay calibrate assay-runs/* --out site.json"}, declare);

}  // namespace
}  // namespace assay
