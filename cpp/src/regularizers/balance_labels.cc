#include "transartm/regularizers/balance_labels.h"

#include "base/settings.h"
#include "regularizers/support.h"

namespace transartm {

BalanceLabels::BalanceLabels(RegularizerOptions options,
                             std::map<std::string, double> vertex_weights)
    : PhiRegularizer(kKind, std::move(options)), vertex_weights_(std::move(vertex_weights)) {
  RequireModality(*this, "the labels");
  RequireWeights(vertex_weights_, 0, name() + ": vertex_weights");
}

BalanceLabels::BalanceLabels(const Parameters& parameters)
    : BalanceLabels(RegularizerOptions::From(parameters), GetMap(parameters, "vertex_weights")) {}

void BalanceLabels::Describe(Parameters& parameters) const {
  SetMap(parameters, "vertex_weights", vertex_weights_);
}

// phi_ct dR/dphi_ct = q_c n_ct / sum_s n_cs, at the estimate phi_ct = n_ct / n_t
PhiRegularizer::Term BalanceLabels::Prepare(const PhiContext& context) const {
  const Matrix& counts = *context.model.counts;
  return RowByRow(context, [&counts, totals = RowSums(context, counts, context.topic_mask),
                            wanted = WeightsByRow(vertex_weights_, vertex_weights_.empty() ? 1 : 0,
                                                  context, name() + ": vertex_weights"),
                            mask = context.topic_mask](BlockId, size_t row, float* out) {
    for (size_t t = 0; t < counts.columns(); ++t) {
      out[t] = wanted[row] * Ratio(mask[t] * counts[row][t], totals[row]);
    }
  });
}

}  // namespace transartm
