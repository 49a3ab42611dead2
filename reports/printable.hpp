#pragma once

#include <string>
#include <string_view>

namespace assay {

/// Outside text as one line that a terminal or an XML parser takes literally. A tab or line break becomes a space;
/// other control characters, overrides of the writing direction and bytes that are not UTF-8 become U+FFFD.
std::string printable(std::string_view text);
/// The same, but keeps line feeds.
std::string printable_lines(std::string_view text);

}  // namespace assay
