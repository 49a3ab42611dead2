#include "harness/burn/loads.hpp"

namespace assay {

Load::Load(Bench& bench, std::string rate, std::size_t result_bytes, Stream::Priority priority)
    : bench_(bench),
      stream_(priority),
      rate_(std::move(rate)),
      result_bytes_(result_bytes),
      results_(HostKind::pinned, kDepth * result_bytes) {}

void Load::launch() {
  Slot& slot = slots_.at(queued_ % kDepth);
  std::byte* const result = result_of(queued_++);
  std::memset(result, 0xFF, result_bytes_);
  slot.verdict.start(stream_);
  slot.amount = queue(slot.timer, result);
  slot.verdict.stop(stream_);
}

Rig::Work Load::retire() {
  const Slot& slot = slots_.at(retired_ % kDepth);
  slot.verdict.seconds();
  check(result_of(retired_++));
  return {slot.amount, slot.timer.seconds()};
}

void Load::warm_up() {
  launch();
  drain();
}

Rig::Work Load::top_up() {
  Rig::Work done;
  while (retired_ < queued_ && slots_.at(retired_ % kDepth).verdict.stopped()) {
    done += retire();
  }
  while (queued_ < retired_ + kDepth) {
    launch();
  }
  return done;
}

void Load::drain() {
  while (retired_ < queued_) {
    retire();
  }
}

}  // namespace assay
