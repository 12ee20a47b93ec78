#include "regularizers/relatives.h"

#include <numeric>

#include "regularizers/support.h"

namespace transartm {
namespace {

constexpr float kWeightOfAllTopics = 0.1f;

Matrix FamilyCounts(const PhiContext& context, const std::vector<size_t>& families,
                    size_t num_families) {
  constexpr size_t kRun = Matrix::kRowMultiple;
  const Matrix& counts = *context.model.counts;
  Matrix sums(num_families, counts.columns());
  context.parallel_for(counts.stride() / kRun, [&](size_t task) {
    for (size_t row = 0; row < families.size(); ++row) {
      if (families[row] == kNoFamily) continue;
      AddScaled(counts.data(row) + task * kRun, 1, kRun, sums.data(families[row]) + task * kRun);
    }
  });
  return sums;
}

}  // namespace

PhiRegularizer::Term TopicsOfRelatives(const PhiContext& context, std::vector<size_t> families,
                                       size_t num_families) {
  const auto pooled = std::make_shared<Matrix>(FamilyCounts(context, families, num_families));
  Matrix shares = *context.model.topic_mass;
  for (const BlockId block : context.blocks) {
    const float total = std::accumulate(shares[block].begin(), shares[block].end(), 0.f);
    for (float& share : shares[block]) share = Ratio(share, total);
  }
  return RowByRow(
      context, [&counts = *context.model.counts, totals = RowSums(context, *context.model.counts),
                pooled, shares = std::move(shares), families = std::move(families),
                ones = std::vector(pooled->stride(), 1.f),
                dot = simd::ActiveKernels().matrix.dot](BlockId block, size_t row, float* out) {
        const size_t stride = counts.stride();
        if (families[row] != kNoFamily) {
          const float *family = pooled->data(families[row]), *own = counts.data(row);
          for (size_t t = 0; t < stride; ++t) out[t] = std::max(family[t] - own[t], 0.f);
        }
        AddScaled(shares.data(block), kWeightOfAllTopics * totals[row], stride, out);
        const float scale = Ratio(totals[row], dot(out, ones.data(), stride));
        for (size_t t = 0; t < stride; ++t) out[t] *= scale;
      });
}

}  // namespace transartm
