#pragma once

#include <vector>

#include "reports/html/page.hpp"

// Plots as the lists of shapes that templates/figure.mustache draws in SVG.

namespace assay {

struct Point {
  double x = 0;
  double y = 0;
};

struct Curve {
  std::string name;
  std::vector<Point> points;
  std::vector<Point> band;  ///< The outline of a shaded area around the curve.
};

enum class Axis { linear, bytes };

struct LinePlot {
  std::string title;
  std::string x_title;
  Axis x_axis = Axis::linear;  ///< Bytes are set out by their logarithm.
  std::vector<Curve> curves;
};

/// Points that are not finite are left out.
View line_figure(LinePlot plot);

struct HeatCell {
  std::size_t row = 0;
  std::size_t column = 0;
  double heat = 0;  ///< From 0, the palest, to 1.
  std::string text;
  std::string hint;
};

enum class Palette { blue, red };

struct HeatMap {
  std::string title;
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  double cell_width = 0;
  double cell_height = 0;
  Palette palette = Palette::blue;
  std::vector<HeatCell> cells;
};

View heat_figure(const HeatMap& map);

}  // namespace assay
