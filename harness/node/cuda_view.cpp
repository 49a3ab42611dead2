#include "harness/node/cuda_view.hpp"

#include <cuda.h>
#include <fmt/core.h>

#include <thread>

#include "harness/node/read_gpus.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/support/text.hpp"

namespace assay {
namespace {

std::string uuid_text(const CUuuid& uuid) {
  std::string text = "GPU";
  for (int at = 0; at < 16; ++at) {
    const bool group = at == 0 || at == 4 || at == 6 || at == 8 || at == 10;
    text += fmt::format("{}{:02x}", group ? "-" : "", static_cast<unsigned char>(uuid.bytes[at]));
  }
  return text;
}

void list_devices(std::vector<CudaDevice>& devices) {
  const SharedLibrary cuda("libcuda.so.1");
  const auto check = [&](const char* call, CUresult status) {
    if (status != CUDA_SUCCESS) {
      const char* name = nullptr;
      ASSAY_REQUIRE(cuda, cuGetErrorName)(status, &name);
      throw std::runtime_error(
          fmt::format("{} returned {} ({})", call, name == nullptr ? "an error" : name, static_cast<int>(status)));
    }
  };
  check("cuInit", ASSAY_REQUIRE(cuda, cuInit)(0));
  int count = 0;
  check("cuDeviceGetCount", ASSAY_REQUIRE(cuda, cuDeviceGetCount)(&count));
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    CUdevice device = 0;
    CUuuid uuid{};
    int sm_count = 0;
    check("cuDeviceGet", ASSAY_REQUIRE(cuda, cuDeviceGet)(&device, ordinal));
    check("cuDeviceGetUuid_v2", ASSAY_REQUIRE(cuda, cuDeviceGetUuid_v2)(&uuid, device));
    check("cuDeviceGetAttribute",
          ASSAY_REQUIRE(cuda, cuDeviceGetAttribute)(&sm_count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
    devices.push_back({uuid_text(uuid), sm_count});
  }
}

CudaView read_cuda_view() {
  CudaView view;
  try {
    list_devices(view.devices);
  } catch (const std::runtime_error& error) {
    view.failure = error.what();
  }
  return view;
}

}  // namespace

PendingCudaView::PendingCudaView() {
  std::packaged_task<CudaView()> task(read_cuda_view);
  view_ = task.get_future();
  std::thread(std::move(task)).detach();
}

CudaView PendingCudaView::get() const {
  if (view_.wait_for(std::chrono::duration<double>(driver_patience())) == std::future_status::timeout) {
    return {.failure = "cuInit did not return within " + format_seconds(driver_patience())};
  }
  return view_.get();
}

}  // namespace assay
