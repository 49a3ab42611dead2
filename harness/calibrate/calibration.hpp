#pragma once

#include "harness/calibrate/observations.hpp"

namespace assay {

struct Calibration {
  std::string file;  ///< The text of a threshold file, valid as a layer and as a model file.
  std::string summary;
  std::vector<std::string> notes;
};

/// Throws an InputError when the runs measured nothing that takes a limit.
Calibration calibrate(const Observations& observations);

}  // namespace assay
