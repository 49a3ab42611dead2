#pragma once

#include "harness/burn/loads.hpp"

namespace assay {

/// Each GPU burns in a process of its own, so that one's failure spares the rest. For traffic between them, every
/// process lends the others a buffer through CUDA's inter-process handles.
class SharedPeers {
 public:
  /// Meets the other cases at a barrier.
  explicit SharedPeers(Bench& bench);
  SharedPeers(const SharedPeers&) = delete;
  SharedPeers& operator=(const SharedPeers&) = delete;

  /// Those that this GPU has a direct path to.
  const std::vector<PeerMemory>& peers() const { return peers_; }
  /// Meets them again, so that the lent buffer is freed only after the last has let go of it. Without this call it
  /// stays until the process ends.
  void close();

 private:
  void borrow(const std::string& offer);

  Bench& bench_;
  DeviceBuffer* lent_;
  std::vector<Owned<void*, cudaIpcCloseMemHandle>> borrowed_;
  std::vector<PeerMemory> peers_;
};

}  // namespace assay
