#include "harness/cuda/device_memory.hpp"

#include <algorithm>
#include <atomic>

#include "harness/support/clock.hpp"

namespace assay {
namespace {

constexpr double kScrubBytesPerSecond = 250e9;  // an H100 manages about 340e9
const Stopwatch kProcessClock;
std::atomic<double> scrubbed_at = 0;

struct MemoryState {
  std::size_t free = 0;
  std::size_t total = 0;
};

MemoryState memory_state() {
  MemoryState state;
  ASSAY_CUDA(cudaMemGetInfo, &state.free, &state.total);
  return state;
}

void* allocate(std::size_t bytes) {
  void* data = nullptr;
  ASSAY_CUDA(cudaMalloc, &data, bytes);
  return data;
}

}  // namespace

DeviceBuffer::DeviceBuffer(std::size_t bytes) : DeviceBuffer(allocate(bytes), bytes) {}

DeviceBuffer::DeviceBuffer(std::span<const std::byte> content) : DeviceBuffer(content.size()) {
  const Stream stream;
  stream.copy(data(), content.data(), content.size());
  stream.wait();
}

std::optional<DeviceBuffer> DeviceBuffer::attempt(std::size_t bytes) {
  void* data = nullptr;
  const cudaError_t result = cudaMalloc(&data, bytes);
  if (!succeeded(result) && result == cudaErrorMemoryAllocation) {
    return std::nullopt;
  }
  check_cuda(result, "cudaMalloc");
  return DeviceBuffer(data, bytes);
}

void DeviceBuffer::Free::operator()(std::byte* data) const {
  succeeded(cudaFree(data));
  scrubbed_at =
      std::max(scrubbed_at.load(), kProcessClock.seconds()) + static_cast<double>(bytes) / kScrubBytesPerSecond;
}

std::size_t free_device_memory() { return memory_state().free; }

AllFreeMemory::AllFreeMemory(std::uint64_t at_most) {
  constexpr std::size_t kPage = std::size_t{2} << 20;
  constexpr std::size_t kLeftFree = 16 * kPage;  // the driver loads each kernel's code at its first launch
  const std::size_t free = free_device_memory();
  std::size_t wanted = free > kLeftFree ? (free - kLeftFree) / kPage * kPage : kPage;
  if (at_most != 0) {
    wanted = std::min<std::size_t>(wanted, kernels::round_up<std::uint64_t>(at_most, 2 * kernels::kVectorBytes));
  }
  std::uint64_t offset = 0;
  for (std::size_t size = wanted; size > 0;) {
    if (auto buffer = DeviceBuffer::attempt(size)) {
      chunks_.push_back({buffer->data(), size, offset});
      buffers_.push_back(std::move(*buffer));
      offset += size;
      size = std::min<std::size_t>(size, wanted - offset);
    } else {
      size = size / 2 / kLeftFree * kLeftFree;
    }
  }
  if (chunks_.empty()) {
    throw cuda_failure(cudaErrorMemoryAllocation, "cudaMalloc");
  }
}

Region AllFreeMemory::from(std::uint64_t offset) const {
  const Region& chunk = *(std::ranges::upper_bound(chunks_, offset, {}, &Region::offset) - 1);
  return chunk.after(offset - chunk.offset);
}

void wait_for_scrubbing() {
  const double after_another_process = static_cast<double>(memory_state().total) / kScrubBytesPerSecond;
  sleep_seconds(std::max(scrubbed_at.load(), after_another_process) - kProcessClock.seconds());
}

}  // namespace assay
