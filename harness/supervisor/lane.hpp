#pragma once

#include <deque>

#include "harness/supervisor/child.hpp"

namespace assay {

/// The file that holds the output of the worker that was given these cases.
Path worker_log(const Path& run, const RunPlan& plan, const std::deque<std::size_t>& cases);

/// A GPU's, or the node's, succession of workers.
struct Lane {
  struct Running {
    std::size_t index = 0;
    double started = wall_time();
    Stopwatch stopwatch;
    bool under_way = false;              ///< Before that it may be waiting for an idle GPU.
    std::optional<std::string> arrival;  ///< Its payload, while it waits at a barrier.
  };

  /// Starts the first waiting case, in a fresh worker if there is none.
  void start_next(const Path& run, const RunPlan& plan);

  std::deque<std::size_t> waiting;  ///< The rest of this shift's cases.
  std::optional<Running> running;
  std::optional<Child> worker;
  int stalls = 0;
};

}  // namespace assay
