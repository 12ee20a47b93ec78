#include "transartm/regularizers/decorrelate.h"

#include "simd/kernels.h"

namespace transartm {

// phi_vt dR/dphi_vt = -phi_vt sum_{s != t} phi_vs
PhiRegularizer::Term Decorrelate::Prepare(const PhiContext& context) const {
  return [&phi = *context.model.phi, mask = context.topic_mask.data(),
          dot = simd::ActiveKernels().matrix.dot](BlockId, RowRange rows, float* out) {
    const size_t stride = phi.stride();
    for (size_t row = rows.begin; row < rows.end; ++row, out += stride) {
      const float* values = phi.data(row);
      const float total = dot(values, mask, stride);
      for (size_t t = 0; t < stride; ++t) out[t] = values[t] * (values[t] - total);
    }
  };
}

}  // namespace transartm
