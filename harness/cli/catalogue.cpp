#include "harness/cli/catalogue.hpp"

#include "harness/journal/codec.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/installation.hpp"
#include "harness/support/process.hpp"

namespace assay {

const std::vector<CheckInfo>& catalogue() {
  static const auto checks =
      decode<std::vector<CheckInfo>>(output_of({program_folder() / "gpu-assay-checks", "--assay-describe"}));
  return checks;
}

}  // namespace assay
