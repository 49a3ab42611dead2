#pragma once

#include <functional>
#include <map>
#include <ranges>
#include <vector>

namespace assay {

/// Copies of `items`, in groups of equal key. Groups come in the order of their first members.
template <std::ranges::range Items, typename KeyOf>
auto grouped(Items&& items, const KeyOf& key_of) {
  using Item = std::ranges::range_value_t<Items>;
  std::vector<std::vector<Item>> groups;
  std::map<std::decay_t<std::invoke_result_t<KeyOf, const Item&>>, std::size_t> places;
  for (const Item& item : items) {
    const auto [place, added] = places.try_emplace(std::invoke(key_of, item), groups.size());
    (added ? groups.emplace_back() : groups[place->second]).push_back(item);
  }
  return groups;
}

}  // namespace assay
