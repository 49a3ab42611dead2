#include "harness/burn/churn.hpp"

#include <cuda.h>

#include <deque>

#include "harness/support/shared_library.hpp"
#include "harness/workloads/mismatches.hpp"

namespace assay {
namespace {

/// Current on this thread while it lives. The runtime has no call that makes a second context.
class SecondContext {
 public:
  explicit SecondContext(const Device& device) {
    // Driver and runtime number their errors alike.
    check_cuda(static_cast<cudaError_t>(create_(&context_, 0, device.ordinal)), "cuCtxCreate");
  }
  SecondContext(const SecondContext&) = delete;
  SecondContext& operator=(const SecondContext&) = delete;
  ~SecondContext() { destroy_(context_); }

 private:
  SharedLibrary driver_{"libcuda.so.1"};
  CUresult (*create_)(CUcontext*, unsigned,
                      CUdevice) = driver_.require<CUresult(CUcontext*, unsigned, CUdevice)>("cuCtxCreate_v2");
  decltype(&cuCtxDestroy_v2) destroy_ = ASSAY_REQUIRE(driver_, cuCtxDestroy_v2);
  CUcontext context_ = nullptr;
};

}  // namespace

void churn_once(Bench& bench) {
  constexpr int kBuffers = 32;
  constexpr std::size_t kAlive = 4;
  const SecondContext context(bench.device);
  const Stream stream;
  const DeviceArray<kernels::MismatchLog> log;
  log.clear(stream);
  std::deque<std::pair<DeviceBuffer, Pattern>> alive;
  for (int made = 0; made < kBuffers || !alive.empty(); ++made) {
    if (made < kBuffers) {
      const std::size_t bytes = 1 + bench.fresh_seed() % (std::size_t{1} << (10 + bench.fresh_seed() % 19));
      alive.emplace_back(DeviceBuffer(bytes), bench.fresh_pattern());
      kernels::fill(stream, alive.back().first, alive.back().second);
    }
    if (alive.size() > kAlive || made >= kBuffers) {
      kernels::verify(stream, alive.front().first, alive.front().second, log.get());
      if (const kernels::MismatchLog logged = log.read(stream).front(); logged.count != 0) {
        throw CaseStopped(wrong_words(logged, "a fresh allocation"));
      }
      alive.pop_front();
    }
  }
}

}  // namespace assay
