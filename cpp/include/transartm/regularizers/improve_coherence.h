#pragma once

#include "transartm/regularizers/pair_regularizer.h"

namespace transartm {

// R = tau * sum_(u,v) c_uv sum_t (n_vt ln phi_ut + n_ut ln phi_vt): a topic that has a vertex gains
// those that occur with it.
class ImproveCoherence : public PairRegularizer {
 public:
  static constexpr const char* kKind = "improve_coherence";

  ImproveCoherence(RegularizerOptions options, VertexPairs pairs, bool directed = false)
      : PairRegularizer(kKind, std::move(options), std::move(pairs), directed) {}
  explicit ImproveCoherence(const Parameters& parameters)
      : ImproveCoherence(RegularizerOptions::From(parameters), VertexPairs(parameters),
                         parameters.Flag("directed")) {}

  Term Prepare(const PhiContext& context) const override;
};

}  // namespace transartm
