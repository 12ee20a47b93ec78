#include "transartm/regularizers/select_topics.h"

#include <numeric>

#include "regularizers/support.h"

namespace transartm {

// theta_td dR/dtheta_td = -n_td * n / (T n_t), at the estimate theta_td = n_td / n_d
ThetaRegularizer::Term SelectTopics::Prepare(const BatchContext& context) const {
  const size_t topics = context.model.num_topics();
  const std::vector<float> mass = TopicTotals(context.model);
  const double mean = std::accumulate(mass.begin(), mass.end(), 0.0) / static_cast<double>(topics);
  const double coefficient = Coefficient(context.model.num_updates);
  // A topic that loses all of its counts also loses what smoothing adds, or it would come back.
  constexpr float kAnySmoothing = 1e15f;
  std::vector<float> shares(topics), penalties(topics);
  for (size_t t = 0; t < topics; ++t) {
    if (coefficient * mean >= mass[t]) {
      penalties[t] = kAnySmoothing;
    } else {
      shares[t] = Ratio(static_cast<float>(mean), mass[t]);
    }
  }
  return [shares = std::move(shares), penalties = std::move(penalties)](const ContainerState& state,
                                                                        std::span<float> out) {
    for (size_t t = 0; t < out.size(); ++t) out[t] = -shares[t] * state.counts[t] - penalties[t];
  };
}

}  // namespace transartm
