#pragma once

#include "harness/model/records.hpp"

// The stored types as JSON text, for code that should not pay for compiling the JSON library.

namespace assay {

/// One line. Defined for RunPlan and std::vector<CheckInfo>.
template <typename T>
std::string encode(const T& value);
/// Throws an InputError.
template <typename T>
T decode(std::string_view text);

/// One line of the form {"<record name>": {...}}.
std::string encode_record(const Record& record);
/// Throws an InputError.
Record decode_record(std::string_view line);

}  // namespace assay
