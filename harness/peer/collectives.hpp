#pragma once

#include <span>

#include "harness/check/case.hpp"

namespace assay {

/// Throws MissingLibrary.
void load_nccl();

/// Times and verifies NCCL's all-reduce and all-to-all at each size, in bytes a GPU. Records the table "collectives"
/// and the bus bandwidths at the last size.
void measure_collectives(Case& test, std::span<const Gpu> gpus, std::span<const std::uint64_t> sizes,
                         std::size_t samples);

}  // namespace assay
