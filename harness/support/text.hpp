#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
bool matches_glob(const std::string& pattern, const std::string& text);

/// The candidate fewest edits away from `name`, for "did you mean". Empty when there is no candidate.
std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates);

/// Each parser throws an InputError that quotes the text.
double parse_number(std::string_view text);
/// "4096", "64KiB", "1.5 GB". KiB, MiB, GiB and TiB are powers of 1024; kB, MB, GB and TB of 1000.
std::uint64_t parse_bytes(std::string_view text);
/// "90", "250ms", "5min", "72h", "1h30m". A bare number is seconds.
double parse_seconds(std::string_view text);

/// Four significant digits and no exponent: 3201, 66.25, 0.8.
std::string format_number(double value);
std::string format_bytes(std::uint64_t bytes);
std::string format_seconds(double seconds);
/// "1 GPU", "8 GPUs"
std::string counted(std::size_t count, std::string_view noun);

}  // namespace assay
