#pragma once

#include "transartm/regularizer.h"

namespace transartm {

// R = tau * sum_k sum_vt q_vt ln phi_vtk, where q_vt = norm_v(sum_k n_vtk) pools a modality's blocks
// over all transaction types, also those outside the scope. It leads from separate Phi to shared.
class SimilarPhi : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "similar_phi";

  explicit SimilarPhi(RegularizerOptions options) : PhiRegularizer(kKind, std::move(options)) {}
  explicit SimilarPhi(const Parameters& parameters)
      : SimilarPhi(RegularizerOptions::From(parameters)) {}

  Term Prepare(const PhiContext& context) const override;
};

}  // namespace transartm
