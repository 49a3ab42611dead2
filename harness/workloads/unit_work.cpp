#include "harness/workloads/unit_work.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/workloads/mismatches.hpp"
#include "kernels/units.hpp"

namespace assay {
namespace {

using kernels::Precision;
using kernels::TensorData;
using kernels::TensorPath;
using kernels::Unit;

struct TensorUnit {
  TensorPath path;
  Precision precision;
};

std::vector<TensorUnit> tensor_units() {
  std::vector<TensorUnit> units;
  for (const TensorPath path : all_of<TensorPath>()) {
    for (const Precision precision : all_of<Precision>()) {
      if (kernels::has_tensor_code({.architecture = 90, .wgmma = true}, path, precision)) {
        units.push_back({path, precision});
      }
    }
  }
  return units;
}

struct UnitBuffers {
  DeviceBuffer source;
  DeviceArray<std::uint32_t> cells;
};

SmWork scalar_work(const kernels::UnitJob& job, const std::shared_ptr<UnitBuffers>& buffers, bool replayed) {
  return {.unit = std::string(name_of(job.unit)),
          .seed = job.seed,
          .launch =
              [job, buffers](const kernels::SmLaunch& launch) {
                kernels::run_unit(launch, job, {buffers->source.data(), buffers->cells.get()});
              },
          .expected = replayed ? in_background([job] { return kernels::expected_unit(job); }) : by_vote()};
}

}  // namespace

std::vector<std::string> unit_names() {
  constexpr auto kScalar = enum_names(Unit{});
  std::vector<std::string> names(kScalar.begin(), kScalar.end());
  for (const TensorUnit& unit : tensor_units()) {
    names.push_back(tensor_unit_name(unit.path, unit.precision));
  }
  return names;
}

std::vector<SmWork> unit_work(Bench& bench, const std::vector<std::string>& units, std::uint32_t iterations,
                              std::uint32_t vote_factor) {
  constexpr double kTensorSecondsPerIteration = 30e-9;
  const auto wanted = [&](std::string_view unit) { return std::ranges::count(units, unit) != 0; };
  const auto buffers = std::make_shared<UnitBuffers>(
      UnitBuffers{DeviceBuffer(kernels::kUnitSourceVectors * kernels::kVectorBytes),
                  DeviceArray<std::uint32_t>(std::size_t{bench.device.sm_count} * kernels::kUnitThreads)});
  kernels::fill(bench.stream, buffers->source, kernels::random_pattern(0));

  std::vector<SmWork> voted;  // these run first, while the CPU works out the answers to the others
  std::vector<SmWork> replayed;
  for (const Unit unit : all_of<Unit>()) {
    if (wanted(name_of(unit)) && kernels::has_unit_code(bench.device.code, unit)) {
      const std::uint32_t longer = kernels::divide_up(iterations * vote_factor, kernels::unit_cost(unit));
      replayed.push_back(scalar_work({unit, bench.fresh_seed(), iterations}, buffers, true));
      voted.push_back(scalar_work({unit, bench.fresh_seed(), longer}, buffers, false));
    }
  }
  const double seconds = kTensorSecondsPerIteration * iterations * vote_factor;
  for (const auto [path, precision] : tensor_units()) {
    if (wanted(tensor_unit_name(path, precision)) && can_run_tensor(bench.device, path, precision)) {
      replayed.push_back(tensor_work(bench.device, path, precision, bench.fresh_seed(), seconds));
      for (const TensorData data : {TensorData::small, TensorData::large, TensorData::subnormal}) {
        voted.push_back(tensor_work(bench.device, path, precision, bench.fresh_seed(), seconds, data));
      }
    }
  }
  voted.insert(voted.end(), replayed.begin(), replayed.end());
  return voted;
}

std::optional<Finding> check_special_functions(Bench& bench, std::uint32_t iterations) {
  const kernels::UnitJob job{Unit::special, bench.fresh_seed(), iterations};
  const DeviceArray<float> results(std::size_t{iterations} * kernels::kWarpSize * kernels::kSpecialFunctions.size());
  results.poison(bench.stream);
  kernels::sample_special_functions(bench.stream, job, results.get());
  const auto wrong = kernels::first_inaccuracy(job, results.read(bench.stream));
  if (!wrong) {
    return std::nullopt;
  }
  return wrong_result(fmt::format("wrong result in special: {}({}) gave {} for {} (seed {})", wrong->function,
                                  wrong->argument, wrong->result, wrong->exact, job.seed),
                      "special");
}

}  // namespace assay
