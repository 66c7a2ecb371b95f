// For the stand-in runtime, which cannot know how the user's headers lay the properties out.
#pragma once

#include <string.h>

extern "C" __attribute__((visibility("default"))) void warpglass_describe_device(cudaDeviceProp* device) {
  const auto value = [](int attribute) {
    int number = 0;
    cudaDeviceGetAttribute(&number, static_cast<cudaDeviceAttr>(attribute), 0);
    return number;
  };
  memset(device, 0, sizeof *device);
  strcpy(device->name, "CUDA emulator");
  device->maxThreadsPerBlock = value(1);
  for (int axis = 0; axis < 3; ++axis) {
    device->maxThreadsDim[axis] = value(2 + axis);
    device->maxGridSize[axis] = value(5 + axis);
  }
  device->sharedMemPerBlock = value(8);
  device->totalConstMem = value(9);
  device->warpSize = value(10);
  device->regsPerBlock = value(12);
  device->multiProcessorCount = value(16);
  device->maxThreadsPerMultiProcessor = value(39);
  device->major = value(75);
  device->minor = value(76);
  device->sharedMemPerMultiprocessor = value(81);
  device->sharedMemPerBlockOptin = value(97);
// Our own header, for clang, has only those.
#ifdef __CUDA_RUNTIME_API_H__
  cudaMemGetInfo(nullptr, &device->totalGlobalMem);
  device->memPitch = value(11);
  device->textureAlignment = value(14);
  device->canMapHostMemory = value(19);
  device->maxTexture1D = value(21);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < 2) device->maxTexture2D[axis] = value(22 + axis);
    if (axis < 2) device->maxTexture1DLayered[axis] = value(42 + axis);
    device->maxTexture3D[axis] = value(24 + axis);
    device->maxTexture2DLayered[axis] = value(27 + axis);
  }
  device->surfaceAlignment = value(30);
  device->concurrentKernels = value(31);
  device->ECCEnabled = value(32);
  device->memoryBusWidth = value(37);
  device->l2CacheSize = value(38);
  device->asyncEngineCount = value(40);
  device->unifiedAddressing = value(41);
  device->texturePitchAlignment = value(51);
  device->streamPrioritiesSupported = value(78);
  device->globalL1CacheSupported = value(79);
  device->localL1CacheSupported = value(80);
  device->regsPerMultiprocessor = value(82);
  device->managedMemory = value(83);
  device->concurrentManagedAccess = value(89);
  device->computePreemptionSupported = value(90);
  device->cooperativeLaunch = value(95);
  device->maxBlocksPerMultiProcessor = value(106);
  device->reservedSharedMemPerBlock = value(111);
#if CUDART_VERSION < 13000
  device->clockRate = value(13);
  device->deviceOverlap = value(15);
  device->memoryClockRate = value(36);
#endif
#endif
}
