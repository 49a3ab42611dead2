#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

/// For code that a kernel and its CPU reference share.
#define ASSAY_PORTABLE inline __attribute__((always_inline)) __host__ __device__

#ifdef __CUDA_ARCH__
#define ASSAY_EITHER(on_gpu, on_cpu) on_gpu
#define ASSAY_PRAGMA(text) _Pragma(#text)
#define ASSAY_UNROLL(count) ASSAY_PRAGMA(unroll count)
#else
#define ASSAY_EITHER(on_gpu, on_cpu) on_cpu
#define ASSAY_UNROLL(count)
#endif

namespace assay::kernels {

inline constexpr std::uint32_t kWarpSize = 32;

template <typename To, typename From>
ASSAY_PORTABLE To as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(to));
  return to;
}

template <typename T>
ASSAY_PORTABLE constexpr T divide_up(T value, T step) {
  return (value + step - 1) / step;
}

template <typename T>
ASSAY_PORTABLE constexpr T round_up(T value, T step) {
  return divide_up(value, step) * step;
}

ASSAY_PORTABLE std::uint32_t rotate(std::uint32_t value, std::uint32_t bits) {
  return (value << (bits & 31)) | (value >> (-bits & 31));
}

/// Scrambles a word. No two inputs give the same output.
ASSAY_PORTABLE std::uint32_t mix(std::uint32_t value) {
  value *= 0x9E3779B1U;
  value ^= value >> 15;
  value *= 0x85EBCA6BU;
  return value ^ (value >> 13);
}

/// A random word for each (seed, index).
ASSAY_PORTABLE std::uint32_t draw(std::uint32_t seed, std::uint32_t index) { return mix(mix(index) + seed); }

/// Adds a result to a checksum. The step can be undone, so a checksum that is wrong once stays wrong; the rotation
/// keeps repeated errors in a top bit from cancelling.
ASSAY_PORTABLE std::uint32_t fold(std::uint32_t checksum, std::uint32_t result) {
  return rotate(checksum, 7) * 0x9E3779B1U + result;
}

ASSAY_PORTABLE std::uint32_t fold(std::uint32_t checksum, std::uint64_t result) {
  return fold(fold(checksum, static_cast<std::uint32_t>(result)), static_cast<std::uint32_t>(result >> 32));
}

}  // namespace assay::kernels
