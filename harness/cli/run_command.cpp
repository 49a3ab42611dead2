#include <fmt/core.h>

#include "harness/cli/run_options.hpp"
#include "harness/supervisor/progress.hpp"
#include "harness/supervisor/supervisor.hpp"
#include "harness/support/errors.hpp"
#include "reports/printable.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

void require_only_time_limits(const GivenOptions& given) {
  for (const auto& [name, values] : given) {
    if (name != "deadline" && name != "stall") {
      throw InputError("--{} cannot go with --resume, as a run keeps the options that it began with", name);
    }
  }
}

int run(const GivenOptions& given, const std::optional<Path>& resumed) {
  if (resumed) {
    require_only_time_limits(given);
  }
  Supervisor supervisor(read_options(given));
  std::vector<Finding> refusals;
  if (resumed) {
    refusals = supervisor.resume(*resumed);
  } else {
    supervisor.create();
  }
  say(printable("Run folder: " + supervisor.folder().native()) + "\n");
  supervisor.execute();
  supervisor.finish();
  for (const Finding& refusal : refusals) {
    say(printable("Cannot resume: " + finding_text(refusal)) + "\n");
  }
  const Report report = conclude(supervisor.folder());
  say(report_text(report, stdout_style()));
  return exit_code(std::max(report.verdict, worst_verdict(refusals)));
}

CommandBody declare(CLI::App& app) {
  const auto given = add_run_options(app, [](std::string_view name) { return name != "injections"; });
  const auto resumed = std::make_shared<std::optional<Path>>();
  app.add_option_function<std::string>(
         "--resume", [resumed](const std::string& run) { *resumed = run; }, "Go on with a run that was stopped")
      ->type_name("RUN");
  return [given, resumed] { return run(*given, *resumed); };
}

const Command kRun("run", "Run a plan on this node's GPUs and judge them",
                   {"gpu-assay run --plan quick", "gpu-assay run --plan acceptance --expect-gpus 8 --out node01",
                    "gpu-assay run --plan burn-in --duration 72h --expect-gpus 8",
                    "gpu-assay run --resume assay-runs/latest", "gpu-assay run --gpu 3 --check 'memory.*'"},
                   declare);

}  // namespace
}  // namespace assay
