#pragma once

#include <atomic>
#include <barrier>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace assay {

/// A fixed set of threads that run one job at a time, all together, as a program that feeds several GPUs does.
class ThreadPool {
 public:
  explicit ThreadPool(std::size_t threads);
  ~ThreadPool();

  /// Wakes every thread to run `job(thread)`, and returns when all have. Rethrows what a job threw.
  void run(const std::function<void(std::size_t thread)>& job) {
    run_beside(job, [] {});
  }
  /// Has every thread, and the caller, pass `times` barriers together.
  void meet(std::size_t times);
  /// Hands out tiles to whichever thread is free; each thread calls `finish` when none is left.
  void run_tiles(std::size_t tiles, const std::function<void(std::size_t thread, std::size_t tile)>& work,
                 const std::function<void(std::size_t thread)>& finish = {});

 private:
  void run_beside(const std::function<void(std::size_t)>& job, const std::function<void()>& own_part);
  void serve(std::size_t thread);

  std::barrier<> gate_;
  const std::function<void(std::size_t)>* job_ = nullptr;
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace assay
