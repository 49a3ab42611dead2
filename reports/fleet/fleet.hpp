#pragma once

#include "reports/fleet/collect.hpp"

namespace assay {

/// A board in one run.
struct Sighting {
  const RunDigest* run = nullptr;
  const GpuDigest* digest = nullptr;
};

/// A GPU, known by its UUID wherever it sits.
struct Board {
  std::vector<Sighting> sightings;  ///< Oldest first, and never empty. Injected runs are left out.
  bool installed = false;           ///< False once a later run of its host no longer had it.
  Verdict verdict = Verdict::error;

  const Gpu& gpu() const { return sightings.back().digest->gpu; }
  const std::string& host() const { return sightings.back().run->host; }
};

struct Host {
  std::vector<const RunDigest*> runs;   ///< Oldest first.
  const RunDigest* deciding = nullptr;  ///< The latest that counts.
  std::vector<const Board*> boards;     ///< Those installed, by PCI address.
  Verdict verdict = Verdict::pass;
};

/// Whether a fault follows the board or the slot, as far as the runs show.
enum class Blame { unknown, board, slot };
constexpr std::array<std::string_view, 3> enum_names(Blame) { return {"unknown", "board", "slot"}; }

struct FleetFinding {
  Finding finding;
  std::string check;
  std::string host;  ///< Empty for a folder that could not be read.
  std::string pci;
  const Board* board = nullptr;
  const RunDigest* run = nullptr;
  Blame blame = Blame::unknown;
  std::string history;  ///< What other runs show about a failure.
};

/// One method's latest values over the installed boards of one model.
struct Distribution {
  std::string model;
  const Method* method = nullptr;
  Summary summary;
};

struct VersionCount {
  std::string model;
  std::string part;
  std::string version;
  std::size_t count = 0;
};

/// Many runs merged. Its parts point at one another, so it can be moved but not copied.
struct Fleet {
  Collection collection;
  std::optional<Plan> required_plan;
  std::map<std::string, Host> hosts;
  std::map<std::string, Board> boards;  ///< By UUID.
  std::vector<FleetFinding> findings;   ///< Those that stand, worst first.
  std::vector<FleetFinding> earlier;    ///< Failures that a later run replaced, or whose board was taken out.
  std::vector<Distribution> distributions;
  std::vector<VersionCount> versions;
  Verdict verdict = Verdict::error;
  std::string headline;
};

struct Demands {
  std::vector<std::string> hosts;  ///< In lower case. Empty when any host will do.
  std::optional<Plan> plan;
};

Fleet merge_fleet(Collection collection, const Demands& demands);

/// A finding of a run, with the board and slot that it names.
FleetFinding located(const CheckFinding& found, const RunDigest& run, const Fleet& fleet);
/// A finding about a board where it sits now.
FleetFinding on_board(const Board& board, Finding finding);

}  // namespace assay
