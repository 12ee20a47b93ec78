#pragma once

#include "transartm/regularizers/pair_regularizer.h"

namespace transartm {

// R = tau * sum_(u,v) n_uv ln sum_t n_t phi_ut phi_vt: vertices that occur together share a topic.
class Biterms : public PairRegularizer {
 public:
  static constexpr const char* kKind = "biterms";

  Biterms(RegularizerOptions options, VertexPairs pairs, bool directed = false)
      : PairRegularizer(kKind, std::move(options), std::move(pairs), directed) {}
  explicit Biterms(const Parameters& parameters)
      : Biterms(RegularizerOptions::From(parameters), VertexPairs(parameters),
                parameters.Flag("directed")) {}

  Term Prepare(const PhiContext& context) const override;
};

}  // namespace transartm
