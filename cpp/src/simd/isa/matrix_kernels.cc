#include "simd/isa/vector.h"
#include "simd/kernels.h"

namespace transartm::simd::ISA {
namespace {

float Dot(const float* a, const float* b, size_t stride) {
  Floats sum{};
  for (size_t t = 0; t < stride; t += kLanes) sum += Load(a + t) * Load(b + t);
  return Sum(sum);
}

void AddColumnSums(const float* values, size_t rows, size_t stride, double* sums) {
  constexpr size_t kRun = 16;  // rows that are summed in single precision
  for (size_t first = 0; first < rows; first += kRun) {
    const size_t last = first + kRun < rows ? first + kRun : rows;
    for (size_t t = 0; t < stride; t += kLanes) {
      Floats sum{};
      for (size_t row = first; row < last; ++row) sum += Abs(Load(values + row * stride + t));
      float lanes[kLanes];
      Store(lanes, sum);
      for (size_t lane = 0; lane < kLanes; ++lane) sums[t + lane] += lanes[lane];
    }
  }
}

void AddScaled(const float* a, const float* scales, const float* b, size_t rows, size_t stride,
               float* out) {
  for (size_t at = 0; at < rows * stride; at += stride) {
    for (size_t t = 0; t < stride; t += kLanes) {
      Store(out + at + t, Load(a + at + t) + Load(scales + t) * Load(b + at + t));
    }
  }
}

void ScaleAndClip(const float* values, const float* scales, float least, size_t rows, size_t stride,
                  float* out) {
  for (size_t at = 0; at < rows * stride; at += stride) {
    for (size_t t = 0; t < stride; t += kLanes) {
      const Floats scaled = Load(values + at + t) * Load(scales + t);
      Store(out + at + t, scaled < least ? Floats{} : scaled);  // NaN stays, to be noticed
    }
  }
}

}  // namespace

extern const MatrixKernels kMatrixKernels = {Dot, AddColumnSums, AddScaled, ScaleAndClip};

}  // namespace transartm::simd::ISA
