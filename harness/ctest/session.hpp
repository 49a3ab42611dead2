#pragma once

#include <optional>

#include "harness/plan/options.hpp"

namespace assay::ctest {

/// The notes that the steps of one ctest call leave for each other, in ctest's own Testing folder.
class Session {
 public:
  Session();

  enum class Note { run, keeper, locked_gpus, summary };
  void write(Note note, std::string_view text) const;
  std::optional<std::string> read(Note note) const;
  void clear() const;

  /// Throws an InputError when the set-up made no run.
  Path run() const;
  bool ctest_lives() const;

 private:
  int ctest_;
  Path folder_;
};
constexpr std::array<std::string_view, 4> enum_names(Session::Note) {
  return {"run", "keeper", "locked-gpus", "summary"};
}

/// The options from the ASSAY_* variables. ctest changes folder, so the paths in them are taken from where the user's
/// shell was. The runs go into ctest's folder unless a variable says otherwise.
RunOptions options_from_environment();
/// Only the options that say where the run goes, which cannot be malformed.
RunOptions folders_from_environment();

}  // namespace assay::ctest
