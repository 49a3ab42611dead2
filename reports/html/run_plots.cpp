#include "reports/html/run_plots.hpp"

#include <algorithm>

#include "reports/html/figure.hpp"
#include "reports/html/table_plots.hpp"
#include "reports/wording.hpp"

namespace assay {
namespace {

struct TableSection {
  const char* table;
  const char* title;
  const char* caption;
  View (*figures)(const Table&);
};

constexpr std::array kTableSections{
    TableSection{"sm-map", "Streaming multiprocessors",
                 "Each cell is one SM. It reddens as it falls behind the median SM, fully at 3%.", sm_map_figures},
    TableSection{"read-sweep", "Read sweep",
                 "Read rate by unroll factor (down) and threads a block (across). The deepest blue is the GPU's best.",
                 read_sweep_figures},
    TableSection{"transfer-sweep", "Transfer sweep", "Copy rate by size, for each kind of host memory.",
                 transfer_sweep_figures},
    TableSection{"peer-matrix", "GPU to GPU", "From the GPU of each row to the GPU of each column.",
                 peer_matrix_figures},
    TableSection{"managed-overhead", "Managed memory", "Launch time as managed memory grows, by who touches it.",
                 managed_overhead_figures}};

constexpr std::array<std::pair<const char*, const char*>, 6> kSeries{
    {{"power_w", "Power, W"},
     {"sm_clock_mhz", "SM clock, MHz"},
     {"temperature_c", "GPU temperature, °C"},
     {"memory_temperature_c", "Memory temperature, °C"},
     {"tensor", "Tensor rate in the burn, TFLOP/s"},
     {"memory", "Memory rate in the burn, GB/s"}}};

/// The first GPU's figures are unfolded, and those of any case that needs attention.
View table_groups(const Report& report, const TableSection& section) {
  View groups = View::array();
  for (const JudgedCase& judged : report.cases) {
    for (const Table& table : judged.record.tables) {
      if (table.name == section.table && !judged.injection) {
        const CaseId& id = judged.record.id;
        groups.push_back({{"name", gpu_label(report.plan, id.gpu) + ", " + id.check},
                          {"verdict", name_of(judged.verdict)},
                          {"open", groups.empty() || report.gpus.size() == 1 || judged.verdict > Verdict::pass},
                          {"figures", section.figures(table)}});
      }
    }
  }
  return groups;
}

Curve series_curve(const std::string& name, const std::vector<SeriesPoint>& series, double unit_seconds) {
  Curve curve{.name = name};
  for (const SeriesPoint& point : series) {
    curve.points.push_back({point.seconds / unit_seconds, point.mean});
    curve.band.push_back({point.seconds / unit_seconds, point.max});
  }
  std::for_each(series.rbegin(), series.rend(),
                [&](const SeriesPoint& point) { curve.band.push_back({point.seconds / unit_seconds, point.min}); });
  return curve;
}

View series_figures(const Report& report) {
  const auto [unit, unit_seconds] = report.seconds > 3 * 3600 ? std::pair{"hours", 3600.0}
                                    : report.seconds > 600    ? std::pair{"minutes", 60.0}
                                                              : std::pair{"seconds", 1.0};
  View figures = View::array();
  for (const auto& [name, title] : kSeries) {
    LinePlot plot{.title = title, .x_title = std::string(unit) + " since the start"};
    for (const GpuReport& each : report.gpus) {
      if (const auto found = each.series.find(name); found != each.series.end() && found->second.size() > 1) {
        plot.curves.push_back(series_curve("GPU " + std::to_string(each.gpu.index), found->second, unit_seconds));
      }
    }
    if (!plot.curves.empty()) {
      figures.push_back(line_figure(std::move(plot)));
    }
  }
  return figures;
}

}  // namespace

View plot_sections(const Report& report) {
  View sections = View::array();
  if (View figures = series_figures(report); !figures.empty()) {
    sections.push_back({{"title", "Power, clock and temperature"},
                        {"caption", "Over the whole run. In a long run, shading spans the least and greatest reading."},
                        {"figures", std::move(figures)}});
  }
  for (const TableSection& section : kTableSections) {
    if (View groups = table_groups(report, section); !groups.empty()) {
      sections.push_back({{"title", section.title}, {"caption", section.caption}, {"groups", std::move(groups)}});
    }
  }
  return sections;
}

}  // namespace assay
