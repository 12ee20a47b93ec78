#include "transartm/regularizers/improve_coherence.h"

#include "regularizers/neighbours.h"
#include "regularizers/support.h"

namespace transartm {

// phi_ut dR/dphi_ut = sum_v c_uv n_vt
PhiRegularizer::Term ImproveCoherence::Prepare(const PhiContext& context) const {
  return RowByRow(context, [&counts = *context.model.counts,
                            neighbours = Neighbours(pairs_, directed_, context, name())](
                               BlockId, size_t u, float* out) {
    for (const auto& [v, weight] : neighbours[u]) {
      AddScaled(counts.data(v), weight, counts.stride(), out);
    }
  });
}

}  // namespace transartm
