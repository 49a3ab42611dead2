#include "harness/cuda/host_memory.hpp"

#include <numa.h>
#include <sys/mman.h>

#include <fstream>
#include <limits>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace assay {
namespace {

unsigned allocation_flags(HostKind kind) {
  switch (kind) {
    case HostKind::portable:
      return cudaHostAllocPortable;
    case HostKind::mapped:
      return cudaHostAllocMapped;
    case HostKind::write_combined:
      return cudaHostAllocWriteCombined;
    case HostKind::mapped_write_combined:
      return cudaHostAllocMapped | cudaHostAllocWriteCombined;
    default:
      return cudaHostAllocDefault;
  }
}

void free_pinned(std::byte* data) { succeeded(cudaFreeHost(data)); }

/// The number after `label` in a text file; with no label, the file's first word.
std::optional<std::uint64_t> number_in(const Path& file, std::string_view label = {}) {
  std::ifstream stream(file);
  for (std::string word; !label.empty() && stream >> word && word != label;) {
  }
  std::uint64_t number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

std::uint64_t control_group_headroom() {
  std::uint64_t headroom = std::numeric_limits<std::uint64_t>::max();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) {
      continue;
    }
    const Path root = "/sys/fs/cgroup";
    for (Path group = root / line.substr(4); group != root.parent_path(); group = group.parent_path()) {
      if (const auto limit = number_in(group / "memory.max")) {
        headroom = std::min(headroom, *limit - std::min(*limit, number_in(group / "memory.stat", "anon").value_or(0)));
      }
    }
  }
  return headroom;
}

}  // namespace

HostBuffer::HostBuffer(HostKind kind, std::size_t bytes) : kind_(kind), bytes_(bytes) {
  void* data = nullptr;
  if (kind != HostKind::pageable && kind != HostKind::registered) {
    ASSAY_CUDA(cudaHostAlloc, &data, bytes, allocation_flags(kind));
    memory_ = Memory(static_cast<std::byte*>(data), free_pinned);
    return;
  }
  data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (data == MAP_FAILED) {
    throw_errno("cannot allocate {} bytes of host memory", bytes);
  }
  memory_ = Memory(static_cast<std::byte*>(data), [kind, bytes](std::byte* pages) {
    if (kind == HostKind::registered) {
      succeeded(cudaHostUnregister(pages));
    }
    munmap(pages, bytes);
  });
  if (kind == HostKind::registered) {
    ASSAY_CUDA(cudaHostRegister, data, bytes, cudaHostRegisterMapped);
  }
}

std::optional<HostBuffer> HostBuffer::attempt_pinned(std::size_t bytes) {
  void* data = nullptr;
  if (!succeeded(cudaHostAlloc(&data, bytes, cudaHostAllocDefault))) {
    return std::nullopt;
  }
  return HostBuffer(HostKind::pinned, bytes, Memory(static_cast<std::byte*>(data), free_pinned));
}

Region HostBuffer::on_device() const {
  void* pointer = nullptr;
  ASSAY_CUDA(cudaHostGetDevicePointer, &pointer, data(), 0);
  return {static_cast<std::byte*>(pointer), bytes_};
}

std::uint64_t host_memory_to_spare() {
  return std::min(number_in("/proc/meminfo", "MemAvailable:").value_or(0) * 1024, control_group_headroom()) / 2;
}

bool bind_to_numa_node(int node) {
  if (node < 0 || !std::filesystem::exists("/sys/devices/system/node/node1")) {
    return true;
  }
  if (numa_available() < 0 || numa_run_on_node(node) != 0) {
    return false;
  }
  numa_set_preferred(node);
  return true;
}

}  // namespace assay
