#include "transartm/scores/sparsity.h"

#include <algorithm>
#include <numeric>

namespace transartm {
namespace {

// The share of zeros, given their number for each topic in `rows` rows.
template <typename Count>
NamedValues ZeroShare(const std::vector<Count>& zeros, double rows, std::span<const float> mask) {
  double total = 0;
  for (size_t t = 0; t < zeros.size(); ++t) total += mask[t] * static_cast<double>(zeros[t]);
  const double cells = rows * std::accumulate(mask.begin(), mask.end(), 0.0);
  return {{"", total / std::max(cells, 1.0)}};
}

}  // namespace

NamedValues PhiSparsity::Evaluate(const ScoreContext& context) const {
  const Matrix& phi = *context.model.phi;
  std::vector<uint32_t> zeros(phi.columns());
  double num_rows = 0;
  for (const BlockId block : context.blocks) {
    const RowRange rows = context.model.layout->block_rows[block];
    num_rows += static_cast<double>(rows.size());
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const std::span<const float> values = phi[row];
      for (size_t t = 0; t < values.size(); ++t) zeros[t] += values[t] == 0;
    }
  }
  return ZeroShare(zeros, num_rows, context.topic_mask);
}

NamedValues ThetaSparsity::Evaluate(const ScoreContext& context) const {
  return ZeroShare(context.data.theta_zeros, static_cast<double>(context.data.num_containers),
                   context.topic_mask);
}

}  // namespace transartm
