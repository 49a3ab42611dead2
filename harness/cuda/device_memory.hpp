#pragma once

#include <span>
#include <vector>

#include "harness/cuda/stream.hpp"
#include "kernels/memory.hpp"

namespace assay {

using kernels::Region;

/// Memory on the device that is current when it is made.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(std::size_t bytes);
  /// A copy of `content`, ready for any stream.
  explicit DeviceBuffer(std::span<const std::byte> content);
  /// Empty when there is not that much memory.
  static std::optional<DeviceBuffer> attempt(std::size_t bytes);

  std::byte* data() const { return memory_.get(); }
  std::size_t bytes() const { return memory_.get_deleter().bytes; }
  operator Region() const { return {data(), bytes()}; }
  Region first(std::size_t length) const { return {data(), length}; }

 private:
  struct Free {
    std::size_t bytes;
    void operator()(std::byte* data) const;
  };
  DeviceBuffer(void* data, std::size_t bytes) : memory_(static_cast<std::byte*>(data), {bytes}) {}

  std::unique_ptr<std::byte, Free> memory_;
};

/// Values that kernels write and the host reads.
template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t count = 1) : buffer_(count * sizeof(T)) {}

  T* get() const { return reinterpret_cast<T*>(buffer_.data()); }
  std::size_t bytes() const { return buffer_.bytes(); }
  void clear(const Stream& stream) const { stream.set(get(), 0, bytes()); }
  void poison(const Stream& stream) const { stream.set(get(), 0xFF, bytes()); }

  /// Waits for the stream.
  std::vector<T> read(const Stream& stream) const {
    std::vector<T> values(bytes() / sizeof(T));
    stream.copy(values.data(), get(), bytes());
    stream.wait();
    return values;
  }

 private:
  DeviceBuffer buffer_;
};

std::size_t free_device_memory();

/// As much of the free memory as can be had, as one range of offsets.
class AllFreeMemory {
 public:
  /// `at_most` of 0 sets no bound.
  explicit AllFreeMemory(std::uint64_t at_most = 0);

  const std::vector<Region>& chunks() const { return chunks_; }
  std::uint64_t bytes() const { return chunks_.back().offset + chunks_.back().bytes; }
  /// The rest of the chunk that holds `offset`.
  Region from(std::uint64_t offset) const;

 private:
  std::vector<DeviceBuffer> buffers_;
  std::vector<Region> chunks_;
};

/// The driver clears freed memory in the background with a copy engine, which takes bandwidth from whatever is being
/// timed. This waits until it should be done with what this process has freed, and with all of the GPU's memory had
/// another freed it just before this one started.
void wait_for_scrubbing();

}  // namespace assay
