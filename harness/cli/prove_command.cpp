#include <set>

#include "harness/cli/run_options.hpp"
#include "harness/prove/proof.hpp"
#include "harness/supervisor/progress.hpp"
#include "harness/supervisor/supervisor.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

int prove(const GivenOptions& given) {
  RunOptions options = read_options(given);
  options.plan = Plan::prove;
  Supervisor supervisor(std::move(options));
  const bool refused = !supervisor.create().empty();
  say(printable("Run folder: " + supervisor.folder().native()) + "\n");
  supervisor.execute();
  supervisor.finish();
  const Report report = conclude(supervisor.folder());
  say(refused ? report_text(report, stdout_style()) : proof_text(report, stdout_style()));
  return exit_code(refused ? report.verdict : proof_of(report).verdict);
}

CommandBody declare(CLI::App& app) {
  const std::set<std::string_view> left_out{"plan", "expect-gpus", "duration", "since"};
  const auto given = add_run_options(app, [&](std::string_view name) { return !left_out.contains(name); });
  return [given] { return prove(*given); };
}

const Command kProve("prove", "Inject faults on the GPU and show that each check catches its own",
                     {"gpu-assay prove --gpu 0", "gpu-assay prove --check compute.units --injections 50 --seed 7"},
                     declare);

}  // namespace
}  // namespace assay
