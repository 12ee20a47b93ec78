#pragma once

#include <map>

#include "transartm/regularizer.h"

namespace transartm {

struct SmoothSparsePhiOptions {
  // beta_v by vertex name: 0 for those left out, or 1 for all if it is empty.
  std::map<std::string, double> vertex_weights;
  // Multiplies beta_v by the vertex's share of its block's counts, raised to this.
  double frequency_power = 0;
  // If positive, phi_vt to this power stands in place of ln phi_vt.
  double power = 0;
  // In Fit, act in the last update only, so that no zero hampers the search. Plain EM ignores it.
  bool result_only = false;
};

// R = tau * sum_vt beta_v ln phi_vt. A positive coefficient smooths, a negative one sparses.
class SmoothSparsePhi : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "smooth_sparse_phi";

  explicit SmoothSparsePhi(RegularizerOptions options, SmoothSparsePhiOptions form = {});
  explicit SmoothSparsePhi(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;
  bool treats_topics_alike() const override { return true; }
  bool sparses() const override { return FinalCoefficient() < 0; }

 private:
  void Describe(Parameters& parameters) const override;

  SmoothSparsePhiOptions form_;
};

struct SmoothSparseThetaOptions {
  // Scales the term in each inner pass; its last value holds from then on.
  std::vector<double> inner_pass_weights;
  // If positive, theta_td to this power stands in place of ln theta_td.
  double power = 0;
  // Takes the power of n_td instead, as BigARTM does.
  bool bigartm_form = false;
};

// R = tau * sum_td ln theta_td. A positive coefficient smooths, a negative one sparses.
class SmoothSparseTheta : public ThetaRegularizer {
 public:
  static constexpr const char* kKind = "smooth_sparse_theta";

  explicit SmoothSparseTheta(RegularizerOptions options, SmoothSparseThetaOptions form = {});
  explicit SmoothSparseTheta(const Parameters& parameters);

  Term Prepare(const BatchContext& context) const override;
  bool treats_topics_alike() const override { return true; }
  bool sparses() const override { return FinalCoefficient() < 0; }
  bool constant() const override { return form_.inner_pass_weights.empty() && form_.power == 0; }

 private:
  void Describe(Parameters& parameters) const override;

  SmoothSparseThetaOptions form_;
};

}  // namespace transartm
