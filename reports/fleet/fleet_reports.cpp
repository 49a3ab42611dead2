#include "reports/fleet/fleet_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "harness/support/clock.hpp"
#include "harness/support/grouped.hpp"
#include "harness/support/text.hpp"
#include "reports/fleet/history.hpp"
#include "reports/formats/csv.hpp"
#include "reports/formats/junit.hpp"
#include "reports/printable.hpp"

namespace assay {
namespace {

std::string finding_line(const FleetFinding& found) {
  return std::string(trimmed(fmt::format("{} {}: {}. {}", name_of(found.finding.verdict), where_text(found),
                                         finding_text(found.finding), found.history)));
}

/// What is said of each board, and of each host apart from its boards.
struct Remarks {
  std::map<const Board*, std::vector<const FleetFinding*>> boards;
  std::map<std::string, std::vector<const FleetFinding*>> hosts;

  explicit Remarks(const std::vector<FleetFinding>& findings) {
    for (const FleetFinding& found : findings) {
      (found.board != nullptr && found.board->installed ? boards[found.board] : hosts[found.host]).push_back(&found);
    }
  }
};

std::string lines_of(const std::vector<const FleetFinding*>& findings) {
  std::string text;
  for (const FleetFinding* found : findings) {
    text += finding_line(*found) + "\n";
  }
  return text;
}

JunitCase fleet_case(std::string name, const std::vector<const FleetFinding*>& standing,
                     const std::vector<const FleetFinding*>& earlier) {
  JunitCase test{.name = std::move(name), .details = lines_of(standing)};
  test.output = test.details + (earlier.empty() ? "" : "Earlier:\n" + lines_of(earlier));
  if (!standing.empty()) {
    test.verdict = standing.front()->finding.verdict;
    test.message = finding_line(*standing.front());
  }
  return test;
}

std::vector<JunitSuite> junit_suites(const Fleet& fleet) {
  Remarks standing(fleet.findings);
  Remarks earlier(fleet.earlier);
  std::vector<JunitSuite> suites;
  for (const auto& [name, host] : fleet.hosts) {
    JunitSuite& suite = suites.emplace_back(JunitSuite{.host = name});
    if (const RunDigest* run = host.deciding) {
      suite = {name, run->started, run->seconds, {{"run", run->folder}, {"plan", std::string(name_of(run->plan))}}};
    }
    suite.cases.push_back(fleet_case("fleet node", standing.hosts[name], earlier.hosts[name]));
    for (const Board* board : host.boards) {
      JunitCase test = fleet_case("fleet " + board->gpu().pci, standing.boards[board], earlier.boards[board]);
      if (test.verdict < board->verdict) {
        test.verdict = Verdict::na;
        test.message = "not judged; see the node's case";
      }
      suite.properties.emplace_back("gpu " + board->gpu().pci, identity_text(board->gpu()));
      suite.cases.push_back(std::move(test));
    }
  }
  if (!fleet.hosts.contains("") && standing.hosts.contains("")) {
    suites.push_back({.host = "fleet", .cases = {fleet_case("fleet runs", standing.hosts[""], {})}});
  }
  return suites;
}

/// A row for each board, and one for each host that has a finding of its own.
std::string fleet_csv(const Fleet& fleet) {
  std::set<std::string_view> keys;
  for (const Distribution& each : fleet.distributions) {
    keys.insert(each.method->key);
  }
  std::vector<std::string> header{"host", "pci",  "verdict", "host_verdict", "findings", "serial",
                                  "uuid", "name", "vbios",   "installed",    "runs",     "last_run"};
  header.insert(header.end(), keys.begin(), keys.end());
  std::string text = csv_line(header);
  Remarks standing(fleet.findings);
  const auto causes = [](const std::vector<const FleetFinding*>& findings) {
    std::vector<std::string> parts;
    std::ranges::transform(findings, std::back_inserter(parts),
                           [](const auto* found) { return finding_text(found->finding); });
    return join(parts, " | ");
  };
  const auto add_board = [&](const Board& board) {
    const Gpu& gpu = board.gpu();
    std::vector<std::string> row{board.host(),
                                 gpu.pci,
                                 std::string(name_of(board.verdict)),
                                 std::string(name_of(fleet.hosts.at(board.host()).verdict)),
                                 causes(standing.boards[&board]),
                                 gpu.serial.value_or(""),
                                 gpu.uuid,
                                 gpu.name,
                                 gpu.vbios.value_or(""),
                                 fmt::to_string(board.installed),
                                 std::to_string(board.sightings.size()),
                                 format_time(board.sightings.back().run->started)};
    const auto latest = latest_values(board);
    for (const std::string_view key : keys) {
      const auto found = latest.find(key);
      row.push_back(found == latest.end() ? "" : fmt::format("{:.6g}", found->second.value));
    }
    text += csv_line(row);
  };
  for (const auto& [name, host] : fleet.hosts) {
    if (const auto own = standing.hosts.find(name); own != standing.hosts.end()) {
      std::vector<std::string> row{name, "node", std::string(name_of(own->second.front()->finding.verdict)),
                                   std::string(name_of(host.verdict)), causes(own->second)};
      row.resize(header.size());
      text += csv_line(row);
    }
    std::ranges::for_each(host.boards, [&](const Board* board) { add_board(*board); });
  }
  for (const auto& [uuid, board] : fleet.boards) {
    if (!board.installed) {
      add_board(board);
    }
  }
  return text;
}

std::string list_text(const Excerpt& excerpt, Style style) {
  std::string text;
  for (const auto& [found, others] : excerpt.rows) {
    text += finding_lines(found.finding, where_text(found) + (others.empty() ? "" : " " + others), style);
    text += found.history.empty() ? "" : fmt::format("      {}\n", printable(trimmed(found.history)));
  }
  return excerpt.left_out == 0 ? text : fmt::format("{}      and {} more in fleet.json\n", text, excerpt.left_out);
}

}  // namespace

Excerpt excerpt_of(const std::vector<FleetFinding>& findings, std::size_t most_rows) {
  constexpr std::size_t kMostAlike = 8;
  const auto words = [](const FleetFinding& each) { return std::pair(each.finding.verdict, each.finding.message); };
  Excerpt excerpt{.left_out = findings.size()};
  for (const auto& alike : grouped(findings, words)) {
    const bool folded = alike.size() > kMostAlike && alike.front().finding.verdict == Verdict::warn;
    for (const FleetFinding& found : std::span(alike).first(folded ? 1 : alike.size())) {
      if (excerpt.rows.size() < most_rows) {
        excerpt.rows.push_back({found, folded ? fmt::format("and {} more alike", alike.size() - 1) : ""});
        excerpt.left_out -= folded ? alike.size() : 1;
      }
    }
  }
  return excerpt;
}

std::string where_text(const FleetFinding& found) {
  std::string text = found.host.empty() ? "fleet" : found.host;
  text += found.pci.empty() ? "" : " " + found.pci;
  if (found.board != nullptr) {
    const Gpu& gpu = found.board->gpu();
    text += gpu.serial ? " serial " + *gpu.serial : " " + gpu.uuid;
  }
  return text;
}

std::string fleet_text(const Fleet& fleet, Style style) {
  std::string text;
  if (!fleet.earlier.empty()) {
    text += "Earlier failures:\n" + list_text(excerpt_of(fleet.earlier, 10), Style::plain) + "\n";
  }
  if (!fleet.findings.empty()) {
    text += "Findings:\n" + list_text(excerpt_of(fleet.findings, 60), style) + "\n";
  }
  return text + painted(fleet.headline, fleet.verdict, style) + "\n";
}

void write_fleet_reports(const Fleet& fleet, const Path& folder) {
  std::filesystem::create_directories(folder);
  auto json = std::async(std::launch::async, [&] { write_file(folder / "fleet.json", fleet_json(fleet)); });
  write_file(folder / "junit.xml", junit_xml(junit_suites(fleet)));
  write_file(folder / "fleet.csv", fleet_csv(fleet));
  write_file(folder / "fleet.html", fleet_html(fleet));
  json.get();
}

}  // namespace assay
