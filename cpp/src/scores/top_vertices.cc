#include "transartm/scores/top_vertices.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/settings.h"

namespace transartm {
namespace {

struct Candidate {
  float key;
  RankedVertex ranked;
};

bool IsBetter(const Candidate& a, const Candidate& b) {
  return a.key != b.key ? a.key > b.key : a.ranked.vertex < b.ranked.vertex;
}

}  // namespace

std::vector<std::vector<RankedVertex>> TopVertices(const ModelState& model, BlockId block,
                                                   size_t count, double relevance) {
  RequireRange("relevance", relevance, 0, 1);
  const size_t topics = model.num_topics();
  const std::span<const float> mass = (*model.topic_mass)[block];
  const double total_mass = std::accumulate(mass.begin(), mass.end(), 0.0);
  const RowRange rows = model.layout->block_rows[block];

  std::vector<std::vector<Candidate>> heaps(topics);
  std::vector<float> to_beat(topics);
  for (size_t row = rows.begin; row < rows.end && count > 0; ++row) {
    const std::span<const float> phi = (*model.phi)[row];
    const double weighted = std::inner_product(phi.begin(), phi.end(), mass.begin(), 0.0);
    const double marginal = weighted > 0 ? weighted / total_mass
                                         : std::accumulate(phi.begin(), phi.end(), 0.0) / topics;
    if (marginal == 0) continue;
    const auto factor = static_cast<float>(std::pow(marginal, relevance - 1));
    for (size_t t = 0; t < topics; ++t) {
      const float key = phi[t] * factor;
      if (key <= to_beat[t]) continue;
      std::vector<Candidate>& heap = heaps[t];
      heap.push_back(
          {key, {static_cast<VertexId>(row), phi[t], static_cast<float>(phi[t] / marginal)}});
      std::push_heap(heap.begin(), heap.end(), IsBetter);
      if (heap.size() > count) {
        std::pop_heap(heap.begin(), heap.end(), IsBetter);
        heap.pop_back();
      }
      if (heap.size() == count) to_beat[t] = heap.front().key;
    }
  }

  std::vector<std::vector<RankedVertex>> top(topics);
  for (size_t t = 0; t < topics; ++t) {
    std::sort_heap(heaps[t].begin(), heaps[t].end(), IsBetter);
    for (const Candidate& candidate : heaps[t]) top[t].push_back(candidate.ranked);
  }
  return top;
}

}  // namespace transartm
