#pragma once

#include "transartm/regularizer.h"

namespace transartm {

// R = tau * sum_k sum_vt n_vk q_vtk ln phi_vtk, where q_vtk is p(t|v) pooled over the other
// transaction types, also those outside the scope. A vertex gets similar topics in every type, and
// keeps its own frequency in each.
class SimilarPhi : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "similar_phi";

  explicit SimilarPhi(RegularizerOptions options) : PhiRegularizer(kKind, std::move(options)) {}
  explicit SimilarPhi(const Parameters& parameters)
      : SimilarPhi(RegularizerOptions::From(parameters)) {}

  Term Prepare(const PhiContext& context) const override;
  bool treats_topics_alike() const override { return true; }
};

}  // namespace transartm
