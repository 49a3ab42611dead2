#pragma once

#include "harness/ipc/channel.hpp"

// The ways in which a checks program runs. The supervised ones end with _exit, as teardown only costs time.

namespace assay {

/// An ordinary GoogleTest program: every GPU in one process, the options from ASSAY_* variables. Returns the
/// exit code.
int run_alone();
/// Runs the cases that the supervisor assigns, each when it is told to.
[[noreturn]] void run_as_worker(Channel& channel, const Path& run);
/// Answers the supervisor's questions about the node, and monitors it.
[[noreturn]] void run_as_monitor(Channel& channel);

}  // namespace assay
