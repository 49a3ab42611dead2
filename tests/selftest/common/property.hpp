#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <cstdlib>

namespace assay::selftest {

/// Property tests include this header for a fixed seed. Set RC_PARAMS to try another.
inline const int kPropertySeed = setenv("RC_PARAMS", "seed=1", 0);

}  // namespace assay::selftest
