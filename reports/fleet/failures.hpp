#pragma once

#include "reports/fleet/fleet.hpp"

namespace assay {

/// Sorts every failure of every run into those that stand and those that are past, and says whether each follows the
/// board or the slot. A failure stands until a later run that counts has judged the same check, on the same board if
/// it has one. A wrong result stands for good, against every GPU with that serial number.
void add_failures(Fleet& fleet);

}  // namespace assay
