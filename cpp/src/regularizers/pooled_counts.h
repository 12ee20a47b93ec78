#pragma once

#include <vector>

#include "transartm/regularizer.h"

namespace transartm {

// The counts of groups of rows. `groups` has, by row, a group below `num_groups` or kNoGroup.
inline constexpr size_t kNoGroup = static_cast<size_t>(-1);

inline Matrix PooledCounts(const PhiContext& context, const std::vector<size_t>& groups,
                           size_t num_groups) {
  constexpr size_t kRun = Matrix::kRowMultiple;
  const Matrix& counts = *context.model.counts;
  Matrix pooled(num_groups, counts.columns());
  context.parallel_for(counts.stride() / kRun, [&](size_t task) {
    for (size_t row = 0; row < groups.size(); ++row) {
      if (groups[row] == kNoGroup) continue;
      const float* values = counts.data(row) + task * kRun;
      float* sums = pooled.data(groups[row]) + task * kRun;
      for (size_t j = 0; j < kRun; ++j) sums[j] += values[j];
    }
  });
  return pooled;
}

}  // namespace transartm
