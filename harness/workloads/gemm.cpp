#include "harness/workloads/gemm.hpp"

#include <cublasLt.h>
#include <fmt/core.h>

#include "harness/cuda/peaks.hpp"
#include "harness/support/shared_library.hpp"

namespace assay {
namespace {

using kernels::Precision;

constexpr std::size_t kWorkspaceBytes = 32 << 20;
constexpr std::uint32_t kSizeStep = 16;

const SharedLibrary& library() {
  static const SharedLibrary loaded(fmt::format("libcublasLt.so.{}", CUBLAS_VER_MAJOR));
  return loaded;
}

void check_cublas(cublasStatus_t status, std::string_view call) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    ASSAY_CUDA(cudaDeviceSynchronize);  // a fault of the GPU shows here under its own name
    throw CaseStopped({.action = Action::fix_environment,
                       .code = "cublas",
                       .message = fmt::format("cuBLASLt failed: {} returned {}", call,
                                              ASSAY_REQUIRE(library(), cublasLtGetStatusName)(status))});
  }
}

#define ASSAY_CUBLAS(function, ...) check_cublas(ASSAY_REQUIRE(library(), function)(__VA_ARGS__), #function)

struct Types {
  cudaDataType_t operand;
  cudaDataType_t result;
  cublasComputeType_t compute;
};

Types types_of(Precision precision) {
  switch (precision) {
    case Precision::bf16:
      return {CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F};
    case Precision::fp16:
      return {CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F};
    case Precision::tf32:
      return {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32};
    case Precision::fp8:
      return {CUDA_R_8F_E4M3, CUDA_R_16F, CUBLAS_COMPUTE_32F};
    case Precision::int8:
      return {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I};
    case Precision::fp64:
      return {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F};
    case Precision::fp32:
      break;
  }
  return {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F};
}

/// Fills the matrix with copies of `lines`, doubling the filled part each time.
void repeat_into(const Stream& stream, const DeviceBuffer& matrix, std::span<const std::byte> lines) {
  std::size_t filled = std::min(lines.size(), matrix.bytes());
  stream.copy(matrix.data(), lines.data(), filled);
  for (; filled < matrix.bytes(); filled *= 2) {
    stream.copy(matrix.data() + filled, matrix.data(), std::min(filled, matrix.bytes() - filled));
  }
  stream.wait();
}

}  // namespace

/// The library's descriptors are plain structs here, so only its handle needs an owner.
struct Gemm::Plan {
  struct Destroy {
    void operator()(cublasLtHandle_t owned) const { ASSAY_REQUIRE(library(), cublasLtDestroy)(owned); }
  };
  std::unique_ptr<cublasLtContext, Destroy> handle;
  cublasLtMatmulDescOpaque_t operation{};
  cublasLtMatrixLayoutOpaque_t operands{};
  cublasLtMatrixLayoutOpaque_t result{};
  std::array<cublasLtMatmulHeuristicResult_t, 8> candidates{};
  int found = 0;
};

void load_cublaslt() { library(); }

std::optional<double> gemm_peak(const Device& device, Precision precision) {
  const auto on_tensor_cores = tensor_peak(device, precision);
  const bool plain = precision == Precision::fp32 || precision == Precision::fp64;
  return !on_tensor_cores && plain ? fma_peak(device, precision) : on_tensor_cores;
}

std::uint64_t gemm_bytes(Precision precision, std::uint64_t size) {
  return size * size * (2 * operand_bytes(precision) + kernels::result_bytes(precision)) + kWorkspaceBytes;
}

Gemm::Gemm(const Stream& stream, Precision precision, std::uint32_t size, std::uint32_t seed)
    : Gemm(stream, precision, kernels::round_up(size, kSizeStep),
           kernels::product_data(precision, kernels::round_up(size, kSizeStep), seed)) {}

Gemm::Gemm(const Stream& stream, Precision precision, std::uint32_t size, const kernels::ProductData& data)
    : stream_(stream),
      precision_(precision),
      size_(size),
      a_(operand_bytes(precision) * size * size),
      b_(a_.bytes()),
      product_(kernels::result_bytes(precision) * size * size),
      table_(data.table),
      workspace_(kWorkspaceBytes),
      plan_(std::make_unique<Plan>()) {
  repeat_into(stream, a_, data.rows);
  repeat_into(stream, b_, data.columns);

  cublasLtHandle_t handle = nullptr;
  ASSAY_CUBLAS(cublasLtCreate, &handle);
  plan_->handle.reset(handle);
  const Types types = types_of(precision);
  const cublasOperation_t transposed = CUBLAS_OP_T;
  cublasLtMatmulPreferenceOpaque_t preference{};
  ASSAY_CUBLAS(cublasLtMatmulDescInit_internal, &plan_->operation, sizeof(plan_->operation), types.compute,
               precision == Precision::fp8 ? CUDA_R_32F : types.result);
  ASSAY_CUBLAS(cublasLtMatmulDescSetAttribute, &plan_->operation, CUBLASLT_MATMUL_DESC_TRANSA, &transposed,
               sizeof(transposed));
  ASSAY_CUBLAS(cublasLtMatrixLayoutInit_internal, &plan_->operands, sizeof(plan_->operands), types.operand, size, size,
               size);
  ASSAY_CUBLAS(cublasLtMatrixLayoutInit_internal, &plan_->result, sizeof(plan_->result), types.result, size, size,
               size);
  ASSAY_CUBLAS(cublasLtMatmulPreferenceInit_internal, &preference, sizeof(preference));
  ASSAY_CUBLAS(cublasLtMatmulPreferenceSetAttribute, &preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
               &kWorkspaceBytes, sizeof(kWorkspaceBytes));
  ASSAY_CUBLAS(cublasLtMatmulAlgoGetHeuristic, handle, &plan_->operation, &plan_->operands, &plan_->operands,
               &plan_->result, &plan_->result, &preference, static_cast<int>(plan_->candidates.size()),
               plan_->candidates.data(), &plan_->found);
  check_cublas(plan_->found == 0 ? CUBLAS_STATUS_NOT_SUPPORTED : CUBLAS_STATUS_SUCCESS,
               "cublasLtMatmulAlgoGetHeuristic");
}

Gemm::~Gemm() = default;

void Gemm::poison() const { kernels::fill(stream_, product_, kPoison); }

std::size_t Gemm::algorithms() const { return plan_->found; }

void Gemm::multiply(std::size_t algorithm) const {
  const std::uint64_t one = kernels::accumulator_bits(precision_, 1);
  const std::uint64_t zero = 0;
  ASSAY_CUBLAS(cublasLtMatmul, plan_->handle.get(), &plan_->operation, &one, a_.data(), &plan_->operands, b_.data(),
               &plan_->operands, &zero, product_.data(), &plan_->result, product_.data(), &plan_->result,
               &plan_->candidates.at(algorithm).algo, workspace_.data(), workspace_.bytes(), stream_);
}

void Gemm::verify(kernels::MismatchLog* log) const {
  kernels::verify_product(stream_, precision_, size_, product_.data(), table_.data(), log);
}

}  // namespace assay
