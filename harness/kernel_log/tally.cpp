#include "harness/kernel_log/tally.hpp"

#include <utility>

namespace assay {

void EventTally::add(Event event) {
  const auto [place, added] = places_.try_emplace({event.xid, event.kind, event.sxid, event.severity, event.recovery,
                                                   event.synthetic, event.earlier, event.pci, event.port},
                                                  events_.size());
  if (added) {
    events_.push_back(std::move(event));
  } else {
    events_[place->second].count += event.count;
  }
}

std::vector<Event> EventTally::take() {
  places_.clear();
  return std::exchange(events_, {});
}

}  // namespace assay
