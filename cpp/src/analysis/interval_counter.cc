#include "analysis/interval_counter.h"

#include <algorithm>
#include <numeric>

#include "simd/kernels.h"

namespace transartm {

IntervalCounter::IntervalCounter(const ModelState& model, const VertexMap& vertices,
                                 RowRange intervals)
    : phi_(*model.phi),
      vertices_(vertices),
      intervals_(intervals),
      counts_(intervals.size() * model.num_topics()),
      shares_(model.num_topics()) {}

double IntervalCounter::Explain(std::span<const VertexId> edge, std::span<const float> theta) {
  // So many factors of at least kSmallestProbability cannot underflow a double.
  constexpr size_t kSafeFactors = 16;
  const auto sum = [&] { return std::reduce(shares_.begin(), shares_.end()); };
  std::ranges::copy(theta, shares_.begin());
  if (edge.size() - vertices_.CountUnknown(edge) < 2) return sum();
  for (size_t i = 0; i < edge.size(); ++i) {
    if (const uint32_t row = vertices_.rows()[edge[i]]; row != simd::kUnknownRow) {
      std::ranges::transform(shares_, phi_[row], shares_.begin(), std::multiplies());
    }
    if ((i + 1) % kSafeFactors != 0) continue;
    const double total = sum();
    if (total == 0) return 0;
    for (double& share : shares_) share /= total;
  }
  return sum();
}

void IntervalCounter::Add(const Window& window) {
  const Batch& batch = *window.batch;
  for (size_t d = window.first; d < window.last; ++d) {
    if (!window.known[d - window.first]) continue;
    for (size_t x = batch.container_offsets[d]; x < batch.container_offsets[d + 1]; ++x) {
      for (const VertexId vertex : batch.edge(x)) {
        const size_t row = vertices_.rows()[vertex];
        if (row < intervals_.begin || row >= intervals_.end) continue;
        const double total = Explain(batch.edge(x), window.theta[d - window.first]);
        if (total == 0) continue;
        const double scale = batch.weights[x] / total;
        double* counts = &counts_[(row - intervals_.begin) * shares_.size()];
        for (size_t t = 0; t < shares_.size(); ++t) counts[t] += scale * shares_[t];
      }
    }
  }
}

Matrix IntervalCounter::Finish() const {
  Matrix counts(intervals_.size(), shares_.size());
  for (size_t i = 0; i < counts.rows(); ++i) {
    std::copy_n(&counts_[i * shares_.size()], shares_.size(), counts.data(i));
  }
  return counts;
}

}  // namespace transartm
