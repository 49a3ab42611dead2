#include "harness/burn/loads.hpp"

namespace assay {

Load::Load(Bench& bench, std::string rate, std::size_t result_bytes, Stream::Priority priority)
    : bench_(bench),
      stream_(priority),
      rate_(std::move(rate)),
      result_bytes_(result_bytes),
      results_(HostKind::pinned, kDepth * result_bytes) {}

Rig::Work Load::retire() {
  const Slot& slot = slots_.at(retired_ % kDepth);
  slot.verdict.seconds();
  check(result_of(retired_++));
  return {slot.amount, slot.timer.seconds()};
}

Rig::Work Load::top_up() {
  Rig::Work done;
  while (retired_ < queued_ && slots_.at(retired_ % kDepth).verdict.stopped()) {
    done += retire();
  }
  for (; queued_ < retired_ + kDepth; ++queued_) {
    Slot& slot = slots_.at(queued_ % kDepth);
    std::memset(result_of(queued_), 0xFF, result_bytes_);
    slot.verdict.start(stream_);
    slot.amount = queue(slot.timer, result_of(queued_));
    slot.verdict.stop(stream_);
  }
  return done;
}

void Load::drain() {
  while (retired_ < queued_) {
    retire();
  }
}

}  // namespace assay
