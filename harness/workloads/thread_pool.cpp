#include "harness/workloads/thread_pool.hpp"

#include <utility>

namespace assay {

ThreadPool::ThreadPool(std::size_t threads) : gate_(static_cast<std::ptrdiff_t>(threads + 1)) {
  for (std::size_t thread = 0; thread < threads; ++thread) {
    threads_.emplace_back([this, thread] { serve(thread); });
  }
}

ThreadPool::~ThreadPool() {
  job_ = nullptr;
  gate_.arrive_and_wait();
}

void ThreadPool::serve(std::size_t thread) {
  for (gate_.arrive_and_wait(); job_ != nullptr; gate_.arrive_and_wait()) {
    try {
      (*job_)(thread);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
    gate_.arrive_and_wait();
  }
}

void ThreadPool::run_beside(const std::function<void(std::size_t)>& job, const std::function<void()>& own_part) {
  job_ = &job;
  gate_.arrive_and_wait();
  own_part();
  gate_.arrive_and_wait();
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

void ThreadPool::meet(std::size_t times) {
  const auto pass_barriers = [&](std::size_t /*thread*/ = 0) {
    for (std::size_t time = 0; time < times; ++time) {
      gate_.arrive_and_wait();
    }
  };
  run_beside(pass_barriers, pass_barriers);
}

void ThreadPool::run_tiles(std::size_t tiles, const std::function<void(std::size_t, std::size_t)>& work,
                           const std::function<void(std::size_t)>& finish) {
  std::atomic<std::size_t> next = 0;
  run([&](std::size_t thread) {
    for (std::size_t tile = next++; tile < tiles; tile = next++) {
      work(thread, tile);
    }
    if (finish) {
      finish(thread);
    }
  });
}

}  // namespace assay
