#pragma once

#include "harness/model/report.hpp"

namespace assay {

/// Thins a stream of any length to a few hundred points, keeping each stretch's extremes so that a dip still shows.
class Series {
 public:
  static constexpr std::size_t kMostPoints = 512;

  /// Values may come in any order. One that is not finite is left out.
  void add(double seconds, double value);
  std::vector<SeriesPoint> points() const;

 private:
  struct Stretch {
    double count = 0;
    double seconds_sum = 0;
    double sum = 0;
    double min = 0;
    double max = 0;

    void absorb(const Stretch& other);
  };

  void halve();

  double stretch_seconds_ = 0.5;
  std::vector<Stretch> stretches_;
};

}  // namespace assay
