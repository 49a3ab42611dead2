#include "tests/selftest/standin/scenario.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <sstream>

#include "harness/journal/json.hpp"
#include "harness/journal/json_reader.hpp"

namespace assay::standin {

using assay::to_json;  // NOLINT(misc-unused-using-decls): the JSON library looks for it in this namespace

namespace {

std::filesystem::path scenario_file() {
  const char* const root = std::getenv("ASSAY_SYSTEM_ROOT");
  return std::filesystem::path(root == nullptr ? "/nonexistent" : root) / "scenario.json";
}

struct Cache {
  std::mutex mutex;
  std::string text;
  Scenario scenario;
};

}  // namespace

Scenario load_scenario() {
  static auto& cache = *new Cache;  // a hung call outlives main
  std::ostringstream text;
  if (!(text << std::ifstream(scenario_file()).rdbuf())) {
    return {.nvml_init = 9, .cuda_init = 100};  // NVML_ERROR_DRIVER_NOT_LOADED, CUDA_ERROR_NO_DEVICE
  }
  const std::lock_guard lock(cache.mutex);
  if (text.view() != cache.text) {
    cache.text = text.str();
    cache.scenario = json_as<Scenario>(JsonText(cache.text).root());
  }
  return cache.scenario;
}

void save_scenario(const Scenario& scenario) {
  const std::string draft = scenario_file().string() + std::to_string(getpid());
  std::ofstream(draft) << nlohmann::json(scenario);
  std::filesystem::rename(draft, scenario_file());
}

}  // namespace assay::standin
