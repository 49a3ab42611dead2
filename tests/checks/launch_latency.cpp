#include <functional>

#include "harness/workloads/launch_counter.hpp"
#include "tests/checks/declare.hpp"

namespace assay {
namespace {

using Launch = std::function<void(cudaStream_t)>;
/// Launches `batch` times or once, and returns the seconds for each launch.
using Step = std::function<double()>;

struct Mode {
  const char* name;
  bool batched;
  Step (*prepare)(Bench&, const Launch&, std::size_t batch);
};

Step by_events(Bench& bench, const Launch& launch, std::size_t /*batch*/) {
  return [&bench, launch] {
    bench.timer.start(nullptr);
    launch(nullptr);
    bench.timer.stop(nullptr);
    return bench.timer.seconds();
  };
}

Step by_wall_clock(cudaStream_t stream, const Launch& launch, std::size_t batch) {
  return [=] {
    const Stopwatch clock;
    for (std::size_t count = 0; count < batch; ++count) {
      launch(stream);
    }
    ASSAY_CUDA(cudaStreamSynchronize, stream);
    return clock.seconds() / static_cast<double>(batch);
  };
}

Step in_graph(Bench& bench, const Launch& launch, std::size_t batch) {
  ASSAY_CUDA(cudaStreamBeginCapture, bench.stream, cudaStreamCaptureModeThreadLocal);
  for (std::size_t count = 0; count < batch; ++count) {
    launch(bench.stream);
  }
  cudaGraph_t captured = nullptr;
  ASSAY_CUDA(cudaStreamEndCapture, bench.stream, &captured);
  const Owned<cudaGraph_t, cudaGraphDestroy> graph(captured);
  cudaGraphExec_t instantiated = nullptr;
  ASSAY_CUDA(cudaGraphInstantiate, &instantiated, captured, 0);
  const std::shared_ptr<CUgraphExec_st> executable(instantiated, cudaGraphExecDestroy);
  const Step replay = by_wall_clock(
      bench.stream, [executable](cudaStream_t stream) { ASSAY_CUDA(cudaGraphLaunch, executable.get(), stream); }, 1);
  return [=] { return replay() / static_cast<double>(batch); };
}

const std::array kModes{
    Mode{"event", false, by_events},
    Mode{"wall", false,
         [](Bench&, const Launch& launch, std::size_t batch) { return by_wall_clock(nullptr, launch, batch); }},
    Mode{"back_to_back", true,
         [](Bench&, const Launch& launch, std::size_t batch) { return by_wall_clock(nullptr, launch, batch); }},
    Mode{"own_stream", true,
         [](Bench& bench, const Launch& launch, std::size_t batch) {
           return by_wall_clock(bench.stream, launch, batch);
         }},
    Mode{"graph", true, in_graph}};

void run(Case& test) {
  Bench bench(test);
  bench.faults.spread_over(kModes.size());
  for (const Mode& mode : kModes) {
    const std::size_t batch = mode.batched ? test.parameters.integer("batch") : 1;
    const Sampling sampling{.at_least = kernels::divide_up(test.parameters.integer("steps"), batch),
                            .cap_seconds = 0,
                            .warm_ups = kernels::divide_up(test.parameters.integer("warm_ups"), batch)};
    constexpr std::size_t kCountedSteps = 10;
    const LaunchCounter counter(bench, mode.name);
    sample({.at_least = kCountedSteps, .cap_seconds = 0, .warm_ups = 0},
           mode.prepare(bench, [&](cudaStream_t stream) { counter.launch(stream); }, batch));
    counter.expect(kCountedSteps * batch);

    test.progress();
    sleep_seconds(test.parameters.real("pause"));
    const Step step = mode.prepare(bench, kernels::empty, batch);
    test.measure(mode.name, sample(sampling, [&] {
                   test.progress();
                   return 1e6 * step();
                 }));
    bench.stream.wait();
  }
}

const Registration kCheck({
    .info = {.name = "launch.latency",
             .summary = "the time to launch an empty kernel, in five ways",
             .needs = Needs::gpu_and_host,
             .order = 24,
             .parameters = {{.name = "steps",
                             .value = "20000",
                             .help = "timed launches in each mode",
                             .max = 1e8,
                             .changes_workload = false},
                            {.name = "warm_ups", .value = "200", .help = "launches before those", .min = 0, .max = 1e8},
                            {.name = "batch",
                             .value = "100",
                             .help = "launches before each wait, back to back or in a graph",
                             .max = 1e5},
                            {.name = "pause",
                             .type = ParameterType::seconds,
                             .value = "0",
                             .help = "before each mode",
                             .min = 0,
                             .max = 30}},
             .metrics = {host_time("event", 100), host_time("wall", 200), host_time("back_to_back", 100),
                         host_time("own_stream", 100), host_time("graph", 50)},
             .faults = {fault::kLostLaunch}},
    .run = run,
});

}  // namespace
}  // namespace assay
