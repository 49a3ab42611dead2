#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace assay {

/// What a template shows. An empty string and null count as false. Each list at the top also gives "has_<name>".
using View = nlohmann::json;

/// A headline without its first word, the verdict, which a page shows beside it.
std::string after_verdict(std::string_view headline);

/// Fills share/gpu-assay/templates/<name>.mustache. No template has an unescaped tag, so every string stays text.
std::string render_page(const std::string& name, const View& view);

}  // namespace assay
