#include <cstdlib>
#include <string>
#include <vector>

#include "base/text.h"
#include "simd/kernels.h"
#include "simd/ranking_kernels.h"
#include "transartm/options.h"

#ifdef TRANSARTM_X86_KERNELS
#include "simd/cpu_features.h"
#endif

#define DECLARE_KERNELS(isa)                                                                    \
  namespace isa {                                                                               \
  extern const EdgeKernels kEdgeKernels;                                                        \
  extern const MatrixKernels kMatrixKernels;                                                    \
  extern const SamplerKernels kSamplerKernels;                                                  \
  extern const RankingKernels kRankingKernels;                                                  \
  constexpr Kernels kAll{#isa, kEdgeKernels, kMatrixKernels, kSamplerKernels, kRankingKernels}; \
  }

namespace transartm {
namespace simd {

DECLARE_KERNELS(baseline)
#ifdef TRANSARTM_X86_KERNELS
DECLARE_KERNELS(avx2)
DECLARE_KERNELS(avx512)
#endif

namespace {

std::vector<const Kernels*> SupportedKernels() {
  std::vector<const Kernels*> supported = {&baseline::kAll};
#ifdef TRANSARTM_X86_KERNELS
  static const CpuFeatures cpu = DetectCpuFeatures();
  if (cpu.avx2) supported.push_back(&avx2::kAll);
  if (cpu.avx512) supported.push_back(&avx512::kAll);
#endif
  return supported;
}

}  // namespace

const Kernels& ActiveKernels() {
  const char* requested = std::getenv("TRANSARTM_ISA");
  if (requested == nullptr || *requested == 0) return *SupportedKernels().back();
  return *SupportedKernels()[IndexOfName("TRANSARTM_ISA", "instruction set for this CPU", requested,
                                         InstructionSets())];
}

}  // namespace simd

std::vector<std::string> InstructionSets() {
  std::vector<std::string> names;
  for (const simd::Kernels* kernels : simd::SupportedKernels()) names.push_back(kernels->name);
  return names;
}

}  // namespace transartm
