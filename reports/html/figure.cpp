#include "reports/html/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/support/text.hpp"

namespace assay {
namespace {

constexpr std::array kCurveColours{"#2563eb", "#ea580c", "#059669", "#9333ea", "#0891b2",
                                   "#ca8a04", "#db2777", "#475569", "#65a30d", "#92400e"};
constexpr double kPlotWidth = 500;
constexpr double kPlotHeight = 220;
constexpr double kLeft = 44;
constexpr double kRight = kPlotWidth - 24;
constexpr double kTop = 8;
constexpr double kBottom = kPlotHeight - 34;

std::string coordinate(double value) { return format_number(std::round(value * 10) / 10); }

View empty_figure(const std::string& title, double width, double height) {
  View figure{{"title", title}, {"width", coordinate(width)}, {"height", coordinate(height)}};
  for (const char* shapes : {"rules", "curves", "cells", "labels", "legend"}) {
    figure[shapes] = View::array();
  }
  return figure;
}

void add_label(View& figure, Point at, const std::string& text, const char* kind) {
  figure["labels"].push_back({{"x", coordinate(at.x)}, {"y", coordinate(at.y)}, {"text", text}, {"kind", kind}});
}

/// A range that ends on round numbers, about five steps apart.
struct Scale {
  double low = 0;
  double step = 1;
  int steps = 1;

  double tick(int index) const { return low + index * step; }
  double share(double value) const { return (value - low) / (step * steps); }
};

Scale scale_of(const std::vector<double>& values, Axis axis) {
  const auto [least, most] = std::ranges::minmax(values);
  // A range of at least a tenth of the values keeps healthy noise from looking like a swing.
  const double rough = std::max({most - least, std::abs(most) / 10, 1e-3}) / 5;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double factor = rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10;
  const double step = axis == Axis::bytes ? std::ceil(rough) : factor * decade;
  const double low = axis == Axis::bytes ? std::floor(least) : std::floor(least / step) * step;
  return {low, step, std::max(1, static_cast<int>(std::ceil((most - low) / step)))};
}

void add_axes(View& figure, const LinePlot& plot, const Scale& across, const Scale& up) {
  for (int index = 0; index <= up.steps; ++index) {
    const double y = std::lerp(kBottom, kTop, up.share(up.tick(index)));
    figure["rules"].push_back(fmt::format("M{} {}H{}", kLeft, coordinate(y), kRight));
    add_label(figure, {kLeft - 6, y + 3}, format_number(up.tick(index)), "end");
  }
  for (int index = 0; index <= across.steps; ++index) {
    const double tick = across.tick(index);
    const double x = std::lerp(kLeft, kRight, across.share(tick));
    figure["rules"].push_back(fmt::format("M{} {}v4", coordinate(x), kBottom));
    add_label(figure, {x, kBottom + 15},
              plot.x_axis == Axis::bytes
                  ? format_bytes(std::uint64_t{1} << static_cast<int>(std::clamp(tick, 0.0, 63.0)))
                  : format_number(tick),
              "middle");
  }
  add_label(figure, {(kLeft + kRight) / 2, kPlotHeight - 3}, plot.x_title, "middle");
}

std::string points_text(const std::vector<Point>& points, const Scale& across, const Scale& up) {
  std::string text;
  for (const Point& point : points) {
    text += fmt::format("{},{} ", coordinate(std::lerp(kLeft, kRight, across.share(point.x))),
                        coordinate(std::lerp(kBottom, kTop, up.share(point.y))));
  }
  return points.size() == 1 ? text + text : text;  // a line of no length is drawn as a dot
}

std::string heat_colour(double heat, Palette palette) {
  using Colour = std::array<double, 3>;
  constexpr Colour kPalest{241, 245, 249};
  const Colour deepest = palette == Palette::blue ? Colour{23, 64, 160} : Colour{190, 24, 24};
  std::string colour = "#";
  for (std::size_t channel = 0; channel < deepest.size(); ++channel) {
    colour += fmt::format("{:02x}", std::lround(std::lerp(kPalest.at(channel), deepest.at(channel), heat)));
  }
  return colour;
}

}  // namespace

View line_figure(LinePlot plot) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (Curve& curve : plot.curves) {
    for (auto* points : {&curve.points, &curve.band}) {
      for (Point& point : *points) {
        point.x = plot.x_axis == Axis::bytes ? std::log2(point.x) : point.x;
      }
      std::erase_if(*points, [](const Point& point) { return !std::isfinite(point.x * point.y); });
      std::ranges::transform(*points, std::back_inserter(xs), &Point::x);
      std::ranges::transform(*points, std::back_inserter(ys), &Point::y);
    }
  }
  View figure = empty_figure(plot.title, kPlotWidth, kPlotHeight);
  if (xs.empty()) {
    return figure;
  }
  const Scale across = scale_of(xs, plot.x_axis);
  const Scale up = scale_of(ys, Axis::linear);
  add_axes(figure, plot, across, up);
  for (std::size_t index = 0; index < plot.curves.size(); ++index) {
    const Curve& curve = plot.curves[index];
    const char* colour = kCurveColours.at(index % kCurveColours.size());
    figure["curves"].push_back({{"colour", colour},
                                {"points", points_text(curve.points, across, up)},
                                {"band", points_text(curve.band, across, up)}});
    figure["legend"].push_back({{"colour", colour}, {"name", curve.name}});
  }
  return figure;
}

View heat_figure(const HeatMap& map) {
  constexpr double kLetterWidth = 5.6;
  constexpr double kHeading = 14;
  double left = 0;
  for (const std::string& row : map.rows) {
    left = std::max(left, 6 + kLetterWidth * static_cast<double>(row.size()));
  }
  const auto corner = [&](std::size_t row, std::size_t column) {
    return Point{left + map.cell_width * static_cast<double>(column),
                 kHeading + map.cell_height * static_cast<double>(row)};
  };
  const Point size = corner(map.rows.size(), map.columns.size());
  const Point middle{map.cell_width / 2, map.cell_height / 2 + 3};
  View figure = empty_figure(map.title, size.x, size.y);
  for (std::size_t row = 0; row < map.rows.size(); ++row) {
    add_label(figure, {left - 4, corner(row, 0).y + middle.y}, map.rows[row], "end");
  }
  for (std::size_t column = 0; column < map.columns.size(); ++column) {
    add_label(figure, {corner(0, column).x + middle.x, kHeading - 4}, map.columns[column], "middle");
  }
  for (const HeatCell& cell : map.cells) {
    const Point at = corner(cell.row, cell.column);
    const double heat = std::isnan(cell.heat) ? 0 : std::clamp(cell.heat, 0.0, 1.0);
    figure["cells"].push_back({{"path", fmt::format("M{0} {1}h{2}v{3}h-{2}z", coordinate(at.x), coordinate(at.y),
                                                    map.cell_width - 1, map.cell_height - 1)},
                               {"colour", heat_colour(heat, map.palette)},
                               {"hint", cell.hint}});
    if (!cell.text.empty()) {
      add_label(figure, {at.x + middle.x, at.y + middle.y}, cell.text, heat > 0.5 ? "middle light" : "middle dark");
    }
  }
  return figure;
}

}  // namespace assay
