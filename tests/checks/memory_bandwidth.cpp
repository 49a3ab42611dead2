#include "harness/cuda/peaks.hpp"
#include "harness/workloads/size_range.hpp"
#include "harness/workloads/streaming.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

void run(Case& test) {
  Bench bench(test);
  const std::size_t bytes =
      kernels::round_up(buffer_bytes(test.parameters.integer("bytes"), std::size_t{4} << 30, 4), kernels::kVectorBytes);
  const DeviceBuffer first(bytes);
  const DeviceBuffer second(bytes);
  const DeviceBuffer output(bytes);
  const auto measure = [&](const char* metric, const auto& take) {
    test.measure(metric, sample(sampling_of(test), take), memory_peak(bench.device));
  };
  const auto measure_output = [&](const char* metric, const Pattern& expected, std::size_t buffers, const auto& work) {
    measure(metric, [&] { return stream_rate(bench, metric, output, expected, buffers * bytes, work); });
  };
  bench.faults.spread_over(5);
  wait_for_scrubbing();

  SummedBuffer summed(bench, first);
  const SummedBuffer::Range all = summed.whole();
  measure("read", [&] { return summed.read_rate(all); });

  const Pattern data = bench.fresh_pattern();
  const Stream& stream = bench.stream;
  kernels::fill(stream, first, data);
  kernels::fill(stream, second, kernels::random_pattern(data.value + 1));
  measure_output("write", data, 1, [&] { kernels::fill(stream, output, data); });
  measure_output("copy", data, 2, [&] { kernels::copy(stream, output.data(), first.data(), bytes); });
  measure_output("triad", {kernels::PatternKind::triad, data.value}, 3,
                 [&] { kernels::triad(stream, output.data(), first.data(), second.data(), bytes); });
  measure_output("memcpy", data, 2, [&] { stream.copy(output.data(), first.data(), bytes); });
}

const Registration kCheck({
    .info = {.name = "memory.bandwidth",
             .summary = "read, write, copy, triad and cudaMemcpy in device memory",
             .from_plan = Plan::quick,
             .order = 30,
             .parameters = {{.name = "bytes",
                             .type = ParameterType::bytes,
                             .value = "0",
                             .help = "of each of three buffers, rounded up to 16; 0 is 4 GiB, or less on a small GPU",
                             .min = 0},
                            samples_parameter("5")},
             .metrics = {chip_rate("read", "GB/s", 0.6), chip_rate("write", "GB/s", 0.5),
                         chip_rate("copy", "GB/s", 0.5), chip_rate("triad", "GB/s", 0.5),
                         chip_rate("memcpy", "GB/s", 0.5)},
             .faults = {fault::kBitFlip, fault::kUnwritten}},
    .run = run,
    .preflight = [](const Parameters& parameters,
                    const Gpu& gpu) { require_device_memory(gpu, 3 * parameters.real("bytes"), "bytes"); },
});

}  // namespace
}  // namespace assay
