// What clang's errors are taken for where there is no CUDA compiler to ask.
#include "cuda/compiler/messages.hpp"

#include <gtest/gtest.h>

namespace warpglass::user {
namespace {

Findings certain(const std::string& log) { return certain_errors(compile_errors(log, "")); }

std::string undeclared(const std::string& name) {
  return "kernel.cu:3:5: error: use of undeclared identifier '" + name + "'\n";
}

TEST(Messages, ATypoIsTheUsersError) {
  for (const char* name :
       {"__syncthread", "__synchthreads", "syncthreads", "__sync_threads", "threadidx", "__shared",
        "cudaMaloc", "cudaMemCpy", "cudaDeviceSyncronize", "atomicadd", "make_uchar", "widht"})
    EXPECT_EQ(certain(undeclared(name)).size(), 1U) << name;
  EXPECT_NE(certain(undeclared("__syncthread")).at(0).message.find("Did you mean __syncthreads?"),
            std::string::npos);
  for (const char* error :
       {"expected ';' before '}' token", "no member named 'r' in 'uchar4'", "'mine.h' file not found"})
    EXPECT_EQ(certain(std::string("kernel.cu:3:5: error: ") + error).size(), 1U) << error;
}

TEST(Messages, WhatMayBeCudaIsNot) {
  for (const char* name : {"__syncthreads_or", "__dp4a", "cudaMallocPitch", "cudaMemcpy2D", "cudaMalloc3D",
                           "atomicAnd", "make_char4", "tex2D", "double4", "normcdff", "half2"})
    EXPECT_TRUE(certain(undeclared(name)).empty()) << name;
  for (const char* error : {"'cuda_fp16.h' file not found", "no member named 'clockRate' in 'cudaDeviceProp'",
                            "unknown type name 'cudaArray_t'"})
    EXPECT_TRUE(
        certain(std::string("kernel.cu:3:5: error: ") + error + "\n" + undeclared("cudaTextureObject_t"))
            .empty())
        << error;
}

TEST(Messages, ATypoAfterAGapIsStillFound) {
  const Findings found =
      certain(undeclared("__dp4a") + "kernel.cu:9:1: error: use of undeclared identifier '__syncthread'\n");
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].line, 9);
}

}  // namespace
}  // namespace warpglass::user
