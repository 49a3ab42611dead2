#pragma once

#include <functional>
#include <mutex>

#include "harness/model/records.hpp"
#include "harness/support/files.hpp"

// A run folder holds plan.json and journal/<writer>.jsonl: one append-only file for each process that writes.

namespace assay {

void write_plan(const Path& run, const RunPlan& plan);
/// Throws an InputError when `run` is no run folder, or comes from a later release.
RunPlan read_plan(const Path& run);

class JournalWriter {
 public:
  /// Starts a file that no other process has used, named after `writer`.
  JournalWriter(const Path& run, std::string_view writer);

  /// The record is on disk when this returns. Safe to call from several threads.
  void append(const Record& record);
  Path run_folder() const { return file_.parent_path().parent_path(); }

 private:
  std::mutex mutex_;
  Path file_;
  Descriptor descriptor_;
};

/// Streams every whole record, file by file in the order the files were started, in flat memory. Returns one
/// sentence for each file that has a damaged line. A last line cut short is what a crash leaves, and is no damage:
/// the result that it would have held shows as missing.
std::vector<std::string> read_journal(const Path& run, const std::function<void(Record&&)>& visit);

}  // namespace assay
