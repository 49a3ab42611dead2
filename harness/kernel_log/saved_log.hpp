#pragma once

#include <vector>

#include "harness/model/event.hpp"
#include "harness/support/files.hpp"

namespace assay {

/// The GPU events of a saved log, with repeats counted, in flat memory. Throws an InputError for a log that is empty
/// or is not text, which must never read as a log with no events.
std::vector<Event> read_saved_log(const Descriptor& log, const std::string& name);

}  // namespace assay
