#include "harness/cli/command.hpp"
#include "harness/journal/json.hpp"
#include "harness/limits/sibling_check.hpp"
#include "harness/plan/selection.hpp"
#include "harness/support/text.hpp"
#include "reports/printable.hpp"

namespace assay {

struct PlanInfo {
  Plan name;
  std::string summary;
  bool strict = is_strict(name);
  std::vector<std::string> checks;
  ASSAY_FIELDS(name, summary, strict, checks)
};

namespace {

std::vector<PlanInfo> plan_infos(const std::vector<CheckInfo>& checks) {
  std::vector<PlanInfo> plans{{Plan::probe, "Passive health checks, safe beside a running job"},
                              {Plan::quick, "A few seconds between jobs"},
                              {Plan::standard, "Every check, for a nightly run"},
                              {Plan::acceptance, "Every check at full length, for new hardware; strict"},
                              {Plan::burn_in, "Every check, the burn for --duration, every check again; strict"}};
  for (PlanInfo& plan : plans) {
    for (const CheckInfo& check : select_checks(checks, plan.name, {})) {
      plan.checks.push_back(check.name);
    }
  }
  return plans;
}

std::string parameter_line(const ParameterInfo& parameter) {
  std::vector<std::string> defaults;
  defaults.reserve(parameter.by_plan.size());
  for (const auto& [plan, value] : parameter.by_plan) {
    defaults.push_back(fmt::format("{}: {}", plan, value));
  }
  const std::string choices = join(parameter.choices, ",");
  return fmt::format("      {:<28} {}{}{}\n", parameter.name + "=" + parameter.value, parameter.help,
                     choices.empty() || choices == parameter.value ? "" : "; any of " + choices,
                     defaults.empty() ? "" : " (" + join(defaults, "; ") + ")");
}

void print_text(const std::vector<CheckInfo>& checks, const Discovery& discovery) {
  fmt::print("Checks, each with the lightest plan that runs it and its parameters for --set CHECK.PARAM=VALUE:\n");
  for (const CheckInfo& check : checks) {
    fmt::print("  {:<22} {:<9} {}\n", check.name, name_of(check.from_plan), check.summary);
    for (const ParameterInfo& parameter : check.parameters) {
      fmt::print("{}", parameter_line(parameter));
    }
  }
  fmt::print("\nPlans:\n");
  for (const PlanInfo& plan : plan_infos(checks)) {
    fmt::print("  {:<11} {} ({})\n", name_of(plan.name), plan.summary, counted(plan.checks.size(), "check"));
  }
  fmt::print("\nGPUs:\n");
  for (const Gpu& gpu : discovery.gpus) {
    fmt::print("  {}\n", printable(fmt::format("{}  {}  {}  {}  serial {}", gpu.index, gpu.pci, gpu.uuid, gpu.name,
                                               gpu.serial.value_or("unknown"))));
  }
  if (discovery.problem) {
    fmt::print("  none: {}\n", printable(discovery.problem->message));
  }
}

int list(bool as_json) {
  std::vector<CheckInfo> checks = catalogue();
  checks.push_back(sibling_check());
  const Discovery discovery = node_gpus();
  if (!as_json) {
    print_text(checks, discovery);
    return 0;
  }
  nlohmann::ordered_json json{{"checks", checks}, {"plans", plan_infos(checks)}, {"gpus", discovery.gpus}};
  if (discovery.problem) {
    json["problem"] = discovery.problem->message;
  }
  fmt::print("{}\n", dump_json(json, 2));
  return 0;
}

CommandBody declare(CLI::App& app) {
  const CLI::Option* json = app.add_flag("--json")->description("Print JSON");
  return [json] { return list(json->count() > 0); };
}

const Command kList("list", "Show the checks with their parameters, the plans and the GPUs",
                    {"gpu-assay list", "gpu-assay list --json"}, declare);

}  // namespace
}  // namespace assay
