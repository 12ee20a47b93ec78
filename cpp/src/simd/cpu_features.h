#pragma once

#include <cpuid.h>

#include <cstdint>

namespace transartm::simd {

// Which kernels an x86-64 CPU and its operating system can run. __builtin_cpu_supports would need
// a runtime library that clang does not link on Windows.
struct CpuFeatures {
  bool avx2 = false;
  bool avx512 = false;
};

inline CpuFeatures DetectCpuFeatures() {
  const auto has = [](uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; };
  uint32_t eax = 0, ebx = 0, ecx = 0, edx = 0;
  if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !has(ecx, bit_OSXSAVE | bit_AVX | bit_FMA) ||
      !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
    return {};
  }
  // The registers that the operating system saves when it switches threads.
  constexpr uint32_t kYmm = 0x06;
  constexpr uint32_t kZmm = 0xe6;
  uint32_t saved = 0;
  asm volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
  const bool avx2 = has(saved, kYmm) && has(ebx, bit_AVX2);
  return {avx2, avx2 && has(saved, kZmm) &&
                    has(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL)};
}

}  // namespace transartm::simd
