#include "kernels/memory.hpp"

// Each block takes one short contiguous piece and ends. The hardware hands out blocks in order, so the GPU as a whole
// sweeps a narrow window through memory, which is what keeps DRAM pages open.

namespace assay::kernels {
namespace {

constexpr std::size_t kThreads = 256;
constexpr std::size_t kTriadThreads = 1024;
constexpr int kToggleUnroll = 2;

struct Pass {
  Region region;
  Pattern expected;
  Pattern next;
  MismatchLog* log;
  PassOptions options;
};

__device__ __noinline__ void log_vector(MismatchLog* log, std::uint64_t index, uint4 expected, uint4 observed) {
  const std::uint64_t offset = index * kVectorBytes;
  log->compare(offset, expected.x, observed.x);
  log->compare(offset + 4, expected.y, observed.y);
  log->compare(offset + 8, expected.z, observed.z);
  log->compare(offset + 12, expected.w, observed.w);
}

__device__ __forceinline__ void compare(MismatchLog* log, std::uint64_t index, uint4 want, uint4 got) {
  if (((want.x ^ got.x) | (want.y ^ got.y) | (want.z ^ got.z) | (want.w ^ got.w)) != 0) {
    log_vector(log, index, want, got);
  }
}

template <bool kVerify, bool kWrite, int kUnroll>
__global__ void __launch_bounds__(kThreads) pass_kernel(const Pass pass) {
  const std::size_t block = pass.options.descending ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const std::size_t first = block * (kThreads * kUnroll) + threadIdx.x;
  const std::size_t count = pass.region.bytes / kVectorBytes;
  uint4* const vectors = reinterpret_cast<uint4*>(pass.region.data) + first;

  uint4 observed[kUnroll] = {};
#pragma unroll
  for (int step = 0; step < kUnroll; ++step) {
    if (kVerify && first + step * kThreads < count) {
      observed[step] = vectors[step * kThreads];
    }
  }
#pragma unroll
  for (int step = 0; step < kUnroll; ++step) {
    if (first + step * kThreads >= count) {
      return;
    }
    const std::uint64_t index = pass.region.offset / kVectorBytes + first + step * kThreads;
    if constexpr (kVerify) {
      compare(pass.log, index, vector_at(pass.expected, index), observed[step]);
    }
    if (kWrite && !(pass.options.spare_modulo_lines && in_modulo_line(pass.next, index))) {
      vectors[step * kThreads] = vector_at(pass.next, index);
    }
  }
}

/// The last bytes of a region that is no multiple of 16, one for each thread.
template <bool kVerify, bool kWrite>
__global__ void tail_kernel(const Pass pass) {
  const std::size_t position = pass.region.bytes - 1 - threadIdx.x;
  const std::uint64_t offset = pass.region.offset + position;
  auto* const byte = reinterpret_cast<std::uint8_t*>(pass.region.data) + position;
  if constexpr (kVerify) {
    const std::uint32_t word = word_at(pass.expected, offset);
    const std::uint32_t wrong_bits = static_cast<std::uint32_t>(*byte ^ byte_at(pass.expected, offset));
    pass.log->compare(offset / 4 * 4, word, word ^ (wrong_bits << (8 * (offset % 4))));
  }
  if constexpr (kWrite) {
    *byte = byte_at(pass.next, offset);
  }
}

/// Held to 32 registers, so that three blocks fit beside a tensor kernel's.
__global__ void __maxnreg__(32)
    toggle_kernel(Region region, std::uint32_t seed, std::uint32_t invert, std::uint32_t flip, MismatchLog* log) {
  const std::size_t start = std::size_t{blockIdx.x} * (kThreads * kToggleUnroll);
  const auto count = static_cast<unsigned>(min(region.bytes / kVectorBytes - start, kThreads * kToggleUnroll));
  uint4* const vectors = reinterpret_cast<uint4*>(region.data) + start;
  uint4 observed[kToggleUnroll] = {};
#pragma unroll
  for (unsigned step = 0; step < kToggleUnroll; ++step) {
    if (const unsigned at = step * kThreads + threadIdx.x; at < count) {
      observed[step] = vectors[at];
    }
  }
  const std::uint64_t first = region.offset / kVectorBytes + start;
  const std::uint32_t row = row_word(seed, first >> kColumnBits) ^ invert;  // a block lies within one row
#pragma unroll
  for (unsigned step = 0; step < kToggleUnroll; ++step) {
    if (const unsigned at = step * kThreads + threadIdx.x; at < count) {
      const uint4 want = column_vector(seed, column_of(first) + at) ^ row;
      vectors[at] = want ^ flip;
      compare(log, first + at, want, observed[step]);
    }
  }
}

unsigned blocks_for(std::size_t bytes, std::size_t vectors_each) {
  return static_cast<unsigned>(divide_up(bytes, kVectorBytes * vectors_each));
}

template <bool kVerify, bool kWrite, int kUnroll>
void launch_pass(cudaStream_t stream, const Pass& pass) {
  if (pass.region.bytes >= kVectorBytes) {
    pass_kernel<kVerify, kWrite, kUnroll>
        <<<blocks_for(pass.region.bytes, kThreads * kUnroll), kThreads, 0, stream>>>(pass);
  }
  if (const unsigned tail = pass.region.bytes % kVectorBytes; tail != 0) {
    tail_kernel<kVerify, kWrite><<<1, tail, 0, stream>>>(pass);
  }
}

__device__ std::size_t thread_index() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__global__ void copy_kernel(std::byte* to, const std::byte* from, std::size_t bytes) {
  const std::size_t index = thread_index();
  if (index < bytes / kVectorBytes) {
    reinterpret_cast<uint4*>(to)[index] = reinterpret_cast<const uint4*>(from)[index];
  }
  if (index < bytes % kVectorBytes) {
    to[bytes - 1 - index] = from[bytes - 1 - index];
  }
}

__global__ void triad_kernel(uint4* to, const uint4* first, const uint4* second, std::size_t count) {
  if (const std::size_t index = thread_index(); index < count) {
    to[index] = add_scaled(first[index], kTriadFactor, second[index]);
  }
}

__global__ void tamper_kernel(std::uint8_t* byte, std::uint8_t keep, std::uint8_t flip) {
  *byte = (*byte & keep) ^ flip;
}

}  // namespace

void fill(cudaStream_t stream, Region region, const Pattern& pattern) {
  launch_pass<false, true, 2>(stream, {region, {}, pattern, nullptr, {}});
}

void verify(cudaStream_t stream, Region region, const Pattern& expected, MismatchLog* log) {
  launch_pass<true, false, 4>(stream, {region, expected, {}, log, {}});
}

void rewrite(cudaStream_t stream, Region region, const Pattern& expected, const Pattern& next, MismatchLog* log,
             PassOptions options) {
  launch_pass<true, true, 1>(stream, {region, expected, next, log, options});
}

void toggle(cudaStream_t stream, Region region, const Pattern& random, std::uint32_t flip, MismatchLog* log) {
  toggle_kernel<<<blocks_for(region.bytes, kThreads * kToggleUnroll), kThreads, 0, stream>>>(region, random.value,
                                                                                             random.invert, flip, log);
}

void copy(cudaStream_t stream, std::byte* to, const std::byte* from, std::size_t bytes) {
  copy_kernel<<<blocks_for(bytes, kThreads), kThreads, 0, stream>>>(to, from, bytes);
}

void triad(cudaStream_t stream, std::byte* to, const std::byte* first, const std::byte* second, std::size_t bytes) {
  triad_kernel<<<blocks_for(bytes, kTriadThreads), kTriadThreads, 0, stream>>>(
      reinterpret_cast<uint4*>(to), reinterpret_cast<const uint4*>(first), reinterpret_cast<const uint4*>(second),
      bytes / kVectorBytes);
}

void tamper(cudaStream_t stream, std::byte* byte, std::uint8_t keep, std::uint8_t flip) {
  tamper_kernel<<<1, 1, 0, stream>>>(reinterpret_cast<std::uint8_t*>(byte), keep, flip);
}

}  // namespace assay::kernels
