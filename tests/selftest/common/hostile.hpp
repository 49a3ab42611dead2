#pragma once

#include <string>

namespace assay::selftest {

/// A name that is a formula, markup, a template tag, a terminal escape, a second line and bad UTF-8 all at once.
inline const std::string kHostile =
    "=cmd|'/c calc'!A1,\"</td><script>alert(1)</script>]]>&{{host}}\\\x1b[2J\xc2\x9b\n\x01\xff";

}  // namespace assay::selftest
