#pragma once

#include <span>

#include "transartm/model_state.h"

namespace transartm {

// Writes p(t|v) = norm_t(phi_vt n_t), or zeros for a vertex of no topic. Returns the vertex's
// expected count, sum_t phi_vt n_t.
inline double TopicsOfVertex(const ModelState& model, BlockId block, size_t row,
                             std::span<double> out) {
  const std::span<const float> phi = (*model.phi)[row], mass = (*model.topic_mass)[block];
  double count = 0;
  for (size_t t = 0; t < out.size(); ++t) count += out[t] = double{phi[t]} * mass[t];
  const double scale = count > 0 ? 1 / count : 0;
  for (double& share : out) share *= scale;
  return count;
}

}  // namespace transartm
