#include "harness/check/check.hpp"

#include <algorithm>
#include <tuple>

namespace assay {
namespace {

std::vector<Check>& registry() {
  static std::vector<Check> checks;
  return checks;
}

}  // namespace

Registration::Registration(Check check) {
  const auto rank = [](const Check& each) { return std::tie(each.info.order, each.info.name); };
  const auto place = std::ranges::upper_bound(registry(), rank(check), {}, rank);
  registry().insert(place, std::move(check));
}

const std::vector<Check>& registered_checks() { return registry(); }

}  // namespace assay
