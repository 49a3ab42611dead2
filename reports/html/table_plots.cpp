#include "reports/html/table_plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "harness/support/grouped.hpp"
#include "harness/support/text.hpp"
#include "reports/html/figure.hpp"

namespace assay {
namespace {

struct Row {
  const Table* table;
  const std::vector<std::string>* cells;

  std::string text(std::string_view column) const {
    const auto index = static_cast<std::size_t>(std::ranges::find(table->columns, column) - table->columns.begin());
    return index < std::min(cells->size(), table->columns.size()) ? (*cells)[index] : "";
  }
  double number(std::string_view column) const {
    const std::string cell = text(column);
    double value = NAN;
    std::from_chars(cell.data(), cell.data() + cell.size(), value);
    return value;
  }
};
using Rows = std::vector<Row>;

Rows rows_of(const Table& table) {
  Rows rows;
  rows.reserve(table.rows.size());
  for (const auto& cells : table.rows) {
    rows.push_back({&table, &cells});
  }
  return rows;
}

/// The rows by their text in `column`, in the order in which each text first comes.
std::vector<Rows> split_by(const Rows& rows, std::string_view column) {
  return grouped(rows, [&](const Row& row) { return row.text(column); });
}

double greatest(const Rows& rows, std::string_view column) {
  double most = 0;
  for (const Row& row : rows) {
    most = std::fmax(most, row.number(column));
  }
  return most;
}

std::size_t place_of(std::vector<std::string>& labels, const std::string& label) {
  const auto place = static_cast<std::size_t>(std::ranges::find(labels, label) - labels.begin());
  if (place == labels.size()) {
    labels.push_back(label);
  }
  return place;
}

std::vector<Curve> curves_by(const Rows& rows, std::string_view name, std::string_view x, std::string_view y) {
  constexpr std::size_t kMostPoints = 400;
  std::vector<Curve> curves;
  for (const Rows& part : split_by(rows, name)) {
    Curve& curve = curves.emplace_back(Curve{.name = part.front().text(name)});
    for (std::size_t index = 0; index < part.size(); index += 1 + part.size() / kMostPoints) {
      curve.points.push_back({part[index].number(x), part[index].number(y)});
    }
  }
  return curves;
}

}  // namespace

// Most points are near the best, so the cube spreads the colours over the top of the range.
View read_sweep_figures(const Table& table) {
  const Rows rows = rows_of(table);
  const double best = greatest(rows, "gb_per_s");
  View figures = View::array();
  for (const Rows& aligned : split_by(rows, "alignment")) {
    for (const Rows& panel : split_by(aligned, "operand_bytes")) {
      HeatMap map{.title = fmt::format("{} B {}: best {} GB/s", panel.front().text("operand_bytes"),
                                       panel.front().text("alignment"), format_number(greatest(panel, "gb_per_s"))),
                  .cell_width = 34,
                  .cell_height = 11};
      for (const Row& row : panel) {
        map.cells.push_back({.row = place_of(map.rows, row.text("unroll")),
                             .column = place_of(map.columns, row.text("block_threads")),
                             .heat = std::pow(row.number("gb_per_s") / best, 3),
                             .hint = row.text("gb_per_s") + " GB/s"});
      }
      figures.push_back(heat_figure(map));
    }
  }
  return figures;
}

View transfer_sweep_figures(const Table& table) {
  const std::map<std::string, std::string> directions{
      {"h2d", "Host to device"}, {"d2h", "Device to host"}, {"d2d", "Device to device"}};
  View figures = View::array();
  for (const Rows& rows : split_by(rows_of(table), "direction")) {
    const std::string direction = rows.front().text("direction");
    figures.push_back(line_figure({(directions.contains(direction) ? directions.at(direction) : direction) + ", GB/s",
                                   "size of the copy", Axis::bytes, curves_by(rows, "kind", "bytes", "gb_per_s")}));
  }
  return figures;
}

View sm_map_figures(const Table& table) {
  constexpr std::size_t kAcross = 22;
  constexpr double kDeepestPercent = 3;
  const Rows rows = rows_of(table);
  View figures = View::array();
  for (const std::string measure : {"cycles", "time"}) {
    const std::string column = measure + "_percent";
    HeatMap map{.title = fmt::format("Slowest SM: {:.2f}% more {} than the median", greatest(rows, column), measure),
                .rows = std::vector<std::string>((rows.size() + kAcross - 1) / kAcross),
                .columns = std::vector<std::string>(kAcross),
                .cell_width = 22,
                .cell_height = 16,
                .palette = Palette::red};
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const Row& row = rows[index];
      map.cells.push_back({index / kAcross, index % kAcross,
                           std::pow(std::fmax(row.number(column), 0) / kDeepestPercent, 2), row.text("sm"),
                           row.text(column) + "%"});
    }
    figures.push_back(heat_figure(map));
  }
  return figures;
}

View peer_matrix_figures(const Table& table) {
  const auto bus_of = [](const std::string& pci) { return pci.starts_with("0000:") ? pci.substr(5) : pci; };
  View figures = View::array();
  for (const Rows& rows : split_by(rows_of(table), "measure")) {
    HeatMap map{
        .title = rows.front().text("measure") + ", " + rows.front().text("unit"), .cell_width = 54, .cell_height = 20};
    for (const Row& row : rows) {
      place_of(map.rows, bus_of(row.text("source")));
      place_of(map.rows, bus_of(row.text("destination")));
    }
    std::ranges::sort(map.rows);
    map.columns = map.rows;
    const double most = greatest(rows, "value");
    for (const Row& row : rows) {
      map.cells.push_back({.row = place_of(map.rows, bus_of(row.text("source"))),
                           .column = place_of(map.columns, bus_of(row.text("destination"))),
                           .heat = row.number("value") / most,
                           .text = format_number(row.number("value"))});
    }
    figures.push_back(heat_figure(map));
  }
  return figures;
}

View managed_overhead_figures(const Table& table) {
  constexpr double kPageBytes = 4096;
  std::vector<Curve> curves = curves_by(rows_of(table), "mode", "pages", "microseconds");
  for (Curve& curve : curves) {
    for (Point& point : curve.points) {
      point.x *= kPageBytes;
    }
  }
  return View::array({line_figure({"Time of a launch, µs", "managed memory", Axis::bytes, curves})});
}

}  // namespace assay
