#include <fmt/core.h>

#include "harness/check/check.hpp"
#include "harness/journal/codec.hpp"

int main(int argc, char** argv) {
  if (argc != 2 || std::string_view(argv[1]) != "--assay-describe") {
    return assay::exit_code(assay::Verdict::error);
  }
  std::vector<assay::CheckInfo> checks;
  for (const assay::Check& check : assay::registered_checks()) {
    checks.push_back(check.info);
  }
  fmt::print("{}\n", assay::encode(checks));
}
