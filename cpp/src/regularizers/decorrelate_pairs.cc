#include "transartm/regularizers/decorrelate_pairs.h"

#include <set>

#include "regularizers/support.h"

namespace transartm {

DecorrelatePairs::DecorrelatePairs(RegularizerOptions options, std::vector<TopicWeight> pairs,
                                   bool bigartm_form)
    : PhiRegularizer(kKind, std::move(options)),
      pairs_(std::move(pairs)),
      bigartm_form_(bigartm_form) {
  CheckTopicWeights(pairs_, name() + ": pairs");
}

DecorrelatePairs::DecorrelatePairs(const Parameters& parameters)
    : DecorrelatePairs(RegularizerOptions::From(parameters), GetTopicWeights(parameters, "pairs"),
                       parameters.Flag("bigartm_form")) {}

void DecorrelatePairs::Describe(Parameters& parameters) const {
  SetTopicWeights(parameters, "pairs", pairs_);
  parameters.Set("bigartm_form", bigartm_form_);
}

// phi_vt dR/dphi_vt = -phi_vt sum_s (c_ts + c_st) phi_vs
PhiRegularizer::Term DecorrelatePairs::Prepare(const PhiContext& context) const {
  struct Push {
    size_t topic, from;
    float weight;
  };
  const TopicFinder find_topics(*context.model.layout, name() + ": pairs");
  std::vector<Push> pushes;
  std::set<size_t> firsts;
  for (const auto& [first, second, weight] : pairs_) {
    for (const size_t t : find_topics(first)) {
      for (const size_t s : find_topics(second)) {
        if (s == t) continue;
        pushes.push_back({t, s, static_cast<float>(weight)});
        if (!bigartm_form_) pushes.push_back({s, t, static_cast<float>(weight)});
      }
      if (bigartm_form_ && firsts.insert(t).second) pushes.push_back({t, t, -1});
    }
  }
  return RowByRow(context, [&phi = *context.model.phi, pushes = std::move(pushes)](
                               BlockId, size_t row, float* out) {
    const float* values = phi.data(row);
    for (const auto& [t, s, weight] : pushes) out[t] -= weight * values[t] * values[s];
  });
}

}  // namespace transartm
