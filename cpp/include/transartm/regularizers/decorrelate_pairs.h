#pragma once

#include "transartm/regularizer.h"
#include "transartm/regularizers/topic_weights.h"

namespace transartm {

// R = -tau * sum_(t,s) c_ts sum_v phi_vt phi_vs, which makes the two topics of each pair distinct.
class DecorrelatePairs : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "decorrelate_pairs";

  // Each pair names two topics or groups. With `bigartm_form` it acts on the first only, which
  // also gets BigARTM's stray phi_vt^2.
  DecorrelatePairs(RegularizerOptions options, std::vector<TopicWeight> pairs,
                   bool bigartm_form = false);
  explicit DecorrelatePairs(const Parameters& parameters);

  Term Prepare(const PhiContext& context) const override;

 private:
  void Describe(Parameters& parameters) const override;

  std::vector<TopicWeight> pairs_;
  bool bigartm_form_;
};

}  // namespace transartm
