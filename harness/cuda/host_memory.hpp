#pragma once

#include <functional>

#include "harness/cuda/device_memory.hpp"

namespace assay {

enum class HostKind { pageable, pinned, portable, mapped, write_combined, mapped_write_combined, registered };

class HostBuffer {
 public:
  HostBuffer(HostKind kind, std::size_t bytes);
  /// Empty when the system will not lock that much.
  static std::optional<HostBuffer> attempt_pinned(std::size_t bytes);

  HostKind kind() const { return kind_; }
  std::byte* data() const { return memory_.get(); }
  /// The buffer as a kernel reaches it. Not for pageable memory.
  Region on_device() const;

 private:
  using Memory = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;
  HostBuffer(HostKind kind, std::size_t bytes, Memory memory)
      : kind_(kind), bytes_(bytes), memory_(std::move(memory)) {}

  HostKind kind_;
  std::size_t bytes_;
  Memory memory_;
};

/// Half of what the host, or this process's control group, has available.
std::uint64_t host_memory_to_spare();

/// Runs this thread on a NUMA node's CPUs, and takes its new memory from there. Returns false when the machine has
/// several nodes and refuses.
bool bind_to_numa_node(int node);

}  // namespace assay
