#pragma once

#include <map>

#include "transartm/regularizer.h"

namespace transartm {

// Label regularization: R = tau * sum_c q_c ln sum_t phi_ct p(t), which pulls the model's
// frequencies of the labels c toward q.
class BalanceLabels : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "balance_labels";

  // `vertex_weights` is q_c by label: 0 for those left out, or 1 for all if it is empty.
  explicit BalanceLabels(RegularizerOptions options,
                         std::map<std::string, double> vertex_weights = {});
  explicit BalanceLabels(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;
  bool treats_topics_alike() const override { return true; }

 private:
  void Describe(Parameters& parameters) const override;

  std::map<std::string, double> vertex_weights_;
};

}  // namespace transartm
