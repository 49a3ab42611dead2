#pragma once

#include <map>
#include <vector>

#include "harness/model/event.hpp"

namespace assay {

/// Folds repeats of an event into its first occurrence, so that a storm takes no memory.
class EventTally {
 public:
  void add(Event event);
  /// In the order of first occurrence. The tally is empty afterwards.
  std::vector<Event> take();
  std::size_t size() const { return events_.size(); }

 private:
  using Key = std::tuple<std::optional<int>, EventKind, std::optional<int>, std::optional<Severity>, std::optional<int>,
                         bool, bool, std::string, std::string>;

  std::map<Key, std::size_t> places_;
  std::vector<Event> events_;
};

}  // namespace assay
