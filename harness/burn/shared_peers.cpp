#include "harness/burn/shared_peers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace assay {
namespace {

constexpr std::size_t kLentBytes = 256 << 20;
using HandleWords = std::array<std::uint64_t, sizeof(cudaIpcMemHandle_t) / 8>;

}  // namespace

SharedPeers::SharedPeers(Bench& bench) : bench_(bench), lent_(new DeviceBuffer(kLentBytes)) {
  const Pattern pattern = bench.fresh_pattern();
  kernels::fill(bench.stream, *lent_, pattern);
  bench.stream.wait();
  cudaIpcMemHandle_t handle{};
  std::string offer;
  if (succeeded(cudaIpcGetMemHandle(&handle, lent_->data()))) {
    offer = fmt::format("{} {} {}", bench.gpu.pci, pattern.value, fmt::join(kernels::as<HandleWords>(handle), " "));
  }
  for (const std::string& other : bench.test.services.barrier(offer)) {
    borrow(other);
  }
  // Each GPU starts with its next neighbour, so that they do not all read from one at a time.
  std::ranges::sort(peers_, {}, [&](const PeerMemory& peer) { return std::pair(peer.pci < bench.gpu.pci, peer.pci); });
}

void SharedPeers::borrow(const std::string& offer) {
  std::istringstream words(offer);
  std::string pci;
  std::uint32_t seed = 0;
  HandleWords handle{};
  words >> pci >> seed;
  for (std::uint64_t& word : handle) {
    words >> word;
  }
  if (!words) {
    return;
  }
  void* memory = nullptr;
  const cudaError_t result =
      cudaIpcOpenMemHandle(&memory, kernels::as<cudaIpcMemHandle_t>(handle), cudaIpcMemLazyEnablePeerAccess);
  if (!succeeded(result)) {
    bench_.test.note("no-peer-path", fmt::format("no direct traffic from {}: {}", pci, cudaGetErrorString(result)));
    return;
  }
  borrowed_.emplace_back(memory);
  peers_.push_back({pci, {static_cast<std::byte*>(memory), kLentBytes}, kernels::random_pattern(seed)});
}

void SharedPeers::close() {
  peers_.clear();
  borrowed_.clear();
  bench_.test.services.barrier({});
  delete std::exchange(lent_, nullptr);
}

}  // namespace assay
