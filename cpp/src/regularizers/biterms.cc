#include "transartm/regularizers/biterms.h"

#include "regularizers/neighbours.h"
#include "regularizers/support.h"

namespace transartm {

// phi_ut dR/dphi_ut = sum_v n_uv norm_t(n_t phi_ut phi_vt)
PhiRegularizer::Term Biterms::Prepare(const PhiContext& context) const {
  std::vector<float> mass = TopicTotals(context.model);
  for (size_t t = 0; t < mass.size(); ++t) mass[t] *= context.topic_mask[t];
  return [&phi = *context.model.phi, mass = std::move(mass),
          neighbours = Neighbours(pairs_, directed_, context, name()),
          dot = simd::ActiveKernels().matrix.dot](BlockId, RowRange rows, float* out) {
    const size_t stride = phi.stride();
    std::vector<float> own(stride);
    for (size_t u = rows.begin; u < rows.end; ++u, out += stride) {
      std::fill_n(out, stride, 0.f);
      if (neighbours[u].empty()) continue;
      for (size_t t = 0; t < stride; ++t) own[t] = mass[t] * phi.data(u)[t];
      for (const auto& [v, count] : neighbours[u]) {
        const float total = dot(own.data(), phi.data(v), stride);
        // Below this the division could overflow.
        if (total > count * 1e-30f) AddScaled(phi.data(v), count / total, stride, out);
      }
      for (size_t t = 0; t < stride; ++t) out[t] *= own[t];
    }
  };
}

}  // namespace transartm
