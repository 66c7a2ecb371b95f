// Makes CUDA answer as it does on computers that the tests do not run on. The linker sends these calls here,
// and WARPGLASS_PRETEND names what to pretend.
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <string_view>

namespace {

bool pretends(std::string_view what) {
  const char* wanted = std::getenv("WARPGLASS_PRETEND");
  return wanted != nullptr && wanted == what;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage): the
// linker's names
extern "C" {

decltype(cudaMallocHost) __real_cudaMallocHost;
decltype(cudaHostRegister) __real_cudaHostRegister;
decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;
cudaError_t __real_cudaGLGetDevices(unsigned* count, int* devices, unsigned room, int which);

cudaError_t __wrap_cudaMallocHost(void** memory, size_t bytes) {
  return pretends("wsl") ? cudaErrorMemoryAllocation : __real_cudaMallocHost(memory, bytes);
}

cudaError_t __wrap_cudaHostRegister(void* memory, size_t bytes, unsigned flags) {
  return pretends("wsl") ? cudaErrorNotSupported : __real_cudaHostRegister(memory, bytes, flags);
}

cudaError_t __wrap_cudaGLGetDevices(unsigned* count, int* devices, unsigned room, int which) {
  return pretends("wsl") ? cudaErrorOperatingSystem : __real_cudaGLGetDevices(count, devices, room, which);
}

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaError_t error = __real_cudaDeviceGetAttribute(value, attribute, device);
  if (pretends("geforce") && attribute == cudaDevAttrSingleToDoublePrecisionPerfRatio) *value = 64;
  return error;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage)
