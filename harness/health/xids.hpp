#pragma once

#include <string_view>

#include "harness/model/counters.hpp"
#include "harness/model/verdict.hpp"

namespace assay {

enum class XidRule {
  note,
  application,  ///< A note, but a FAIL during the suite's own work.
  suspect,      ///< A WARN, but a FAIL during the suite's own work.
  warn,
  strict,  ///< A WARN, but a FAIL under a strict plan.
  fail,
  by_severity,  ///< A FAIL if the message says fatal, else a WARN.
  by_recovery,  ///< By the recovery action that the message names.
};

struct XidInfo {
  int xid;
  XidRule rule;
  Action action;  ///< For a FAIL.
  std::string_view meaning;
};

/// A code that is not listed is a WARN.
XidInfo xid_info(int xid);

Action action_for(Recovery recovery);

}  // namespace assay
