#pragma once

#include <map>

#include "transartm/regularizer.h"

namespace transartm {

// R = tau * sum_vt beta_v ln phi_vt. A positive coefficient smooths, a negative one sparses.
class SmoothSparsePhi : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "smooth_sparse_phi";

  // `vertex_weights` is beta_v by vertex name: 0 for those left out, or 1 for all if it is empty.
  explicit SmoothSparsePhi(RegularizerOptions options,
                           std::map<std::string, double> vertex_weights = {});
  explicit SmoothSparsePhi(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;
  bool sparses() const override { return FinalCoefficient() < 0; }

 private:
  void Describe(Parameters& parameters) const override;

  std::map<std::string, double> vertex_weights_;
};

// R = tau * sum_td ln theta_td. A positive coefficient smooths, a negative one sparses.
class SmoothSparseTheta : public ThetaRegularizer {
 public:
  static constexpr const char* kKind = "smooth_sparse_theta";

  // `inner_pass_weights` scales the term in each inner pass; its last value holds from then on.
  explicit SmoothSparseTheta(RegularizerOptions options,
                             std::vector<double> inner_pass_weights = {});
  explicit SmoothSparseTheta(const Parameters& parameters);

  Term Prepare(const BatchContext& context) const override;
  bool sparses() const override { return FinalCoefficient() < 0; }
  bool constant() const override { return inner_pass_weights_.empty(); }

 private:
  void Describe(Parameters& parameters) const override;

  std::vector<double> inner_pass_weights_;
};

}  // namespace transartm
