#pragma once

#include "harness/model/reading.hpp"

namespace assay {

/// The code of a finding drawn from an event that was marked as injected, or written by user space.
inline constexpr const char* kSynthetic = "synthetic";

struct EventPolicy {
  bool strict = false;
  bool own_work = false;  ///< The suite alone was using the GPU, so an application's fault is the GPU's.
};

/// "xid-79", "sxid-12028", "bus-error". A GPU's fall off the bus is "xid-79" with or without the Xid.
std::string event_code(const Event& event);

/// The finding names the GPU by its PCI address.
Finding judge_event(const Event& event, const EventPolicy& policy);

/// Joins the events that tell of one incident: a GPU's coded and uncoded bus-loss messages, and repeats.
std::vector<Event> incidents(const std::vector<Event>& events);

/// One finding for each incident, which names one of `gpus` by its UUID.
std::vector<Finding> judge_events(const std::vector<Event>& events, const std::vector<Gpu>& gpus,
                                  const EventPolicy& policy);

}  // namespace assay
