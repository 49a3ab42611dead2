#include <fmt/core.h>

#include "harness/cli/command.hpp"
#include "harness/cli/profile_text.hpp"
#include "harness/limits/plausibility.hpp"
#include "harness/limits/threshold_files.hpp"
#include "harness/limits/validate.hpp"
#include "harness/model/verdict.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/grouped.hpp"
#include "harness/support/text.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

struct Options {
  std::vector<Path> files;
  bool strict = false;
  std::string model;
};

/// The shipped models, or the one that `name` gives by its file's name, its own or its device id.
std::vector<Layer> models_named(const std::string& name) {
  std::vector<Layer> models;
  std::vector<std::string> stems;
  const std::string wanted = lower_case(name);
  for (const ThresholdFile& file : read_threshold_folder(models_folder())) {
    Layer model = parse_layer(file);
    stems.push_back(Path(file.path).stem());
    if (name.empty() || wanted == stems.back() || wanted == lower_case(model.model.value_or("")) ||
        model.applies_to({.pci_device_id = wanted})) {
      models.push_back(std::move(model));
    }
  }
  if (models.empty()) {
    throw InputError("there is no model '{}'; did you mean '{}'? The models are {}", name, nearest_name(name, stems),
                     join(stems, ", "));
  }
  return models;
}

int check(const Options& options) {
  const std::vector<Layer> models = models_named(options.model);
  const std::vector<CheckInfo>& checks = catalogue();
  bool good = true;
  for (const Path& file : options.files) {
    try {
      const Layer layer = parse_layer(read_threshold_file(file));
      validate(layer, checks);
      const auto doubts = check_plausibility(layer, models, checks);
      for (const std::string& doubt : doubts) {
        fmt::print("WARN: {}\n", printable(doubt));
        good = good && !options.strict;
      }
      if (doubts.empty()) {
        fmt::print("OK: {}, {}\n", printable(file.native()), counted(layer.limits.size(), "limit"));
      }
    } catch (const InputError& error) {
      std::fflush(stdout);
      fmt::print(stderr, "ERROR: {}\n", printable(error.what()));
      good = false;
    }
  }
  return exit_code(good ? Verdict::pass : Verdict::error);
}

/// One GPU for each model to show.
std::vector<Gpu> gpus_to_show(const Options& options) {
  std::vector<Gpu> gpus;
  if (options.model.empty()) {
    for (const auto& alike : grouped(node_gpus().gpus, &Gpu::pci_device_id)) {
      gpus.push_back(alike.front());
    }
  }
  if (!gpus.empty()) {
    return gpus;
  }
  for (const Layer& model : models_named(options.model)) {
    gpus.push_back({.pci_device_id = model.pci_device_ids.at(0)});
  }
  return gpus;
}

int show(const Options& options) {
  const std::vector<Gpu> gpus = gpus_to_show(options);
  const auto files = load_thresholds(gpus, options.files, catalogue());
  for (const Gpu& gpu : gpus) {
    fmt::print("{}{}", &gpu == gpus.data() ? "" : "\n", profile_text(gpu, files, catalogue()));
  }
  return 0;
}

CommandBody declare(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.require_subcommand(1);
  CLI::App* check_app = app.add_subcommand("check", "Validate threshold files, and look for slips of the unit");
  check_app->add_option("FILE", options->files, "Model files or layers")->required();
  check_app->add_option("--model", options->model, "Hold them against this model alone, and not against any that fits");
  check_app->add_flag("--strict", options->strict, "Refuse a limit that could not fail");

  CLI::App* show_app = app.add_subcommand("show", "Print the limits in force, each with its origin");
  show_app->add_option("--model", options->model,
                       "A model's name or device id (default: this node's GPUs, or with none, every model)");
  show_app->add_option("--thresholds,FILE", options->files, "A layer to put on top; repeatable")->type_name("FILE");
  return [options, check_app] { return check_app->parsed() ? check(*options) : show(*options); };
}

const Command kThresholds("thresholds", "Validate threshold files, or show the limits in force",
                          {"gpu-assay thresholds check site.json",
                           "gpu-assay thresholds show --model h100-sxm5-80gb --thresholds site.json"},
                          declare);

}  // namespace
}  // namespace assay
