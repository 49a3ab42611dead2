#include "harness/supervisor/lane.hpp"

#include <fcntl.h>

#include "harness/plan/cases.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

/// Hides the GPUs that are not the worker's. The node's passive checks judge the variable as the user set it.
std::map<std::string, std::string> visibility(const RunPlan& plan, const CaseId& id) {
  if (check_of(plan, id).needs == Needs::nothing_node) {
    return {};
  }
  std::vector<std::string> visible;
  for (const Gpu& gpu : plan.gpus) {
    if (id.gpu.empty() || id.gpu == gpu.uuid) {
      visible.push_back(gpu.partition.empty() ? gpu.uuid : gpu.partition);
    }
  }
  return {{"CUDA_VISIBLE_DEVICES", join(visible, ",")}};
}

}  // namespace

Path worker_log(const Path& run, const RunPlan& plan, const std::deque<std::size_t>& cases) {
  const TestName name = test_name(plan, plan.cases.at(cases.front()).id);
  return run / "logs" / ((cases.size() == 1 ? name.full() : name.test) + ".log");
}

void Lane::start_next(const Path& run, const RunPlan& plan) {
  if (!worker) {
    const Path log = worker_log(run, plan, waiting);
    std::filesystem::create_directories(log.parent_path());
    worker.emplace(std::vector<std::string>{"--assay-worker", run}, visibility(plan, plan.cases[waiting.front()].id),
                   open_file(log, O_RDWR | O_CREAT | O_APPEND));
    worker->send({.topic = Topic::assign, .cases = {waiting.begin(), waiting.end()}});
  }
  running = Running{.index = waiting.front()};
  waiting.pop_front();
  worker->send({.topic = Topic::run});
}

}  // namespace assay
