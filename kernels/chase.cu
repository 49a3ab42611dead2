#include "kernels/chase.hpp"
#include "kernels/device_clock.cuh"

namespace assay::kernels {
namespace {

__device__ volatile std::uint32_t& link_of(const Chain& chain, std::uint32_t node) {
  return *reinterpret_cast<volatile std::uint32_t*>(chain.data + node * Chain::kNodeBytes);
}

__global__ void link_kernel(const Chain chain) {
  if (const std::uint32_t node = blockIdx.x * blockDim.x + threadIdx.x; node < chain.nodes) {
    link_of(chain, node) = chain.after(node);
  }
}

__global__ void chase_kernel(const Chain chain, std::uint32_t node, std::uint32_t hops, ChaseResult* result) {
  const std::uint64_t start = nanoseconds_now();
  for (std::uint32_t hop = 0; hop < hops; ++hop) {
    node = link_of(chain, node & (chain.nodes - 1));  // a corrupt link must not become an illegal access
  }
  result->end = node;
  result->nanoseconds = nanoseconds_now() - start;
}

}  // namespace

void link_chain(cudaStream_t stream, const Chain& chain) {
  link_kernel<<<divide_up(chain.nodes, 256U), 256, 0, stream>>>(chain);
}

void chase(cudaStream_t stream, const Chain& chain, std::uint32_t start, std::uint32_t hops, ChaseResult* result) {
  chase_kernel<<<1, 1, 0, stream>>>(chain, start, hops, result);
}

}  // namespace assay::kernels
