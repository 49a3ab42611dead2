#pragma once

#include "harness/check/check.hpp"

// The scripted checks stand where the real ones do, and misbehave on request. SCRIPT lists "<case glob>=<action>",
// and each case appends what it does to the file that SCRIPT_TRACE names.

namespace assay::selftest {

/// The action that SCRIPT has for a case or check, or nothing.
std::string action_for(const std::string& name);

/// Appends "<event> <case> <process id> <detail>" to the trace.
void trace(const Case& running, std::string_view event, std::string_view detail = "-");

/// Plays the case's action, or plants its fault, and measures `rate` unless that ends it.
void play(Case& running);

}  // namespace assay::selftest
