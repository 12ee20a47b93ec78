#include "transartm/search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/vertex_index.h"
#include "base/settings.h"
#include "interfaces/vertex_topics.h"
#include "parallel/processor_pool.h"
#include "simd/kernels.h"
#include "transartm/collection_tools.h"

namespace transartm {
namespace {

// Starting a thread takes longer than this many scores.
constexpr size_t kSmallJob = 20'000;

// score(query, scores) writes the score of every item. Of equal ones, that with the larger
// `tie_breakers` value wins, and then the first.
template <typename Scorer>
std::vector<Hit> BestHits(const MasterModel& model, size_t num_queries, size_t num_items,
                          size_t count, const Monitor& monitor, Scorer score,
                          std::span<const double> tie_breakers = {}) {
  const auto is_better = [&](const Hit& a, const Hit& b) {
    if (a.score != b.score) return a.score > b.score;
    if (!tie_breakers.empty() && tie_breakers[a.item] != tie_breakers[b.item]) {
      return tie_breakers[a.item] > tie_breakers[b.item];
    }
    return a.item < b.item;
  };
  ProcessorPool pool(num_queries * num_items < kSmallJob ? 1 : model.options()->num_threads,
                     monitor);
  std::vector<std::vector<float>> scores_by_worker(pool.size());
  std::vector<std::vector<Hit>> heaps(num_queries);
  pool.Run(count == 0 ? 0 : num_queries, [&](size_t query, size_t worker) {
    std::vector<float>& scores = scores_by_worker[worker];
    scores.resize(num_items);
    score(query, std::span(scores));
    std::vector<Hit>& heap = heaps[query];
    for (size_t item = 0; item < num_items; ++item) {
      const Hit hit{query, item, std::min(scores[item], 1.f)};
      if (hit.score <= 0 || (heap.size() == count && !is_better(hit, heap.front()))) continue;
      heap.push_back(hit);
      std::ranges::push_heap(heap, is_better);
      if (heap.size() <= count) continue;
      std::ranges::pop_heap(heap, is_better);
      heap.pop_back();
    }
    std::ranges::sort_heap(heap, is_better);
  });
  std::vector<Hit> hits;
  for (const std::vector<Hit>& heap : heaps) hits.insert(hits.end(), heap.begin(), heap.end());
  return hits;
}

void WriteProducts(const float* query, const Matrix& items, float scale, std::span<float> scores) {
  const auto dot = simd::ActiveKernels().matrix.dot;
  for (size_t item = 0; item < items.rows(); ++item) {
    scores[item] = scale * dot(query, items.data(item), items.stride());
  }
}

// Theta, with zeros in place of the uniform rows of containers that the model knows nothing of.
Theta KnownTheta(const MasterModel& model, const Collection& data, const Monitor& monitor) {
  Theta theta = model.Transform(data, monitor);
  for (size_t d = 0; d < theta.values.rows() && theta.values.columns() > 1; ++d) {
    const std::span<float> row = theta.values[d];
    if (std::ranges::adjacent_find(row, std::not_equal_to()) == row.end())
      std::ranges::fill(row, 0.f);
  }
  return theta;
}

Theta Profiles(const MasterModel& model, const Collection& data, const Monitor& monitor) {
  Theta theta = KnownTheta(model, data, monitor);
  for (size_t d = 0; d < theta.values.rows(); ++d) {
    for (float& value : theta.values[d]) value = std::sqrt(value);
  }
  return theta;
}

// The square roots of p(t|v), or zeros for a vertex of no topic.
void WriteProfile(const ModelState& model, size_t row, std::vector<double>& shares,
                  std::span<float> out) {
  const BlockId block = model.layout->vocabulary->block_of(static_cast<VertexId>(row));
  const double count = TopicsOfVertex(model, block, row, shares);
  if (count == 0) return;
  const std::span<const float> mass = (*model.topic_mass)[block];
  const double total = std::accumulate(mass.begin(), mass.end(), 0.0);
  for (size_t t = 0; t < out.size(); ++t) {
    out[t] = static_cast<float>(std::sqrt((count * shares[t] + mass[t] / total) / (count + 1)));
  }
}

}  // namespace

SearchIndex::SearchIndex(const MasterModel& model, const Collection& data, double blend,
                         const Monitor& monitor)
    : model_(model.Snapshot()), blend_(static_cast<float>(blend)) {
  RequireRange("blend", blend, 0, 1);
  profiles_ = Profiles(model_, data, monitor);
  if (blend > 0) vertices_ = std::make_shared<VertexIndex>(data, monitor);
}

std::vector<Hit> SearchIndex::Search(const Collection& queries, size_t count,
                                     const Monitor& monitor) const {
  const Matrix profiles = Profiles(model_, queries, monitor).values;
  const SparseRows weights = vertices_ ? vertices_->Weigh(queries, monitor) : SparseRows();
  return BestHits(model_, profiles.rows(), profiles_.values.rows(), count, monitor,
                  [&](size_t query, std::span<float> scores) {
                    WriteProducts(profiles.data(query), profiles_.values, 1 - blend_, scores);
                    if (vertices_) vertices_->AddCosines(weights[query], blend_, scores);
                  });
}

std::vector<Hit> SearchIndex::Neighbours(std::span<const size_t> positions, size_t count,
                                         const Monitor& monitor) const {
  const Matrix& profiles = profiles_.values;
  if (std::ranges::any_of(positions,
                          [&](size_t position) { return position >= profiles.rows(); })) {
    throw InvalidArgument("positions must be below " + std::to_string(profiles.rows()));
  }
  return BestHits(model_, positions.size(), profiles.rows(), count, monitor,
                  [&](size_t query, std::span<float> scores) {
                    const size_t own = positions[query];
                    WriteProducts(profiles.data(own), profiles, 1 - blend_, scores);
                    if (vertices_)
                      vertices_->AddCosines(vertices_->containers()[own], blend_, scores);
                    scores[own] = 0;
                  });
}

std::vector<Hit> TypicalContainers(const MasterModel& model, const Collection& data, size_t count,
                                   double min_length, const Monitor& monitor) {
  RequireRange("min_length", min_length, 0, 1e300);
  const Matrix theta = KnownTheta(model, data, monitor).values;
  const std::vector<double> lengths = Summarize(data, monitor).lengths;
  const auto score = [&](size_t topic, std::span<float> scores) {
    for (size_t d = 0; d < scores.size(); ++d)
      scores[d] = lengths[d] < min_length ? 0 : theta[d][topic];
  };
  return BestHits(model, theta.columns(), theta.rows(), count, monitor, score, lengths);
}

std::vector<Hit> SimilarVertices(const MasterModel& model, std::span<const VertexId> vertices,
                                 BlockId block, size_t count, const Monitor& monitor) {
  const std::shared_ptr<const ModelState> state = model.state();
  if (block >= state->layout->block_rows.size() ||
      std::ranges::any_of(vertices,
                          [&](VertexId vertex) { return vertex >= state->phi->rows(); })) {
    throw InvalidArgument("the model has no such block or vertex");
  }
  const RowRange rows = state->layout->block_rows[block];
  Matrix queries(vertices.size(), state->num_topics()), items(rows.size(), state->num_topics());
  std::vector<double> shares(state->num_topics());
  StopCheck check_stop(monitor);
  for (size_t i = 0; i < queries.rows(); ++i) WriteProfile(*state, vertices[i], shares, queries[i]);
  for (size_t i = 0; i < items.rows(); ++i) {
    check_stop();
    WriteProfile(*state, rows.begin + i, shares, items[i]);
  }
  std::vector<Hit> hits = BestHits(model, queries.rows(), items.rows(), count, monitor,
                                   [&](size_t query, std::span<float> scores) {
                                     WriteProducts(queries.data(query), items, 1, scores);
                                     const VertexId own = vertices[query];
                                     if (own >= rows.begin && own < rows.end)
                                       scores[own - rows.begin] = 0;
                                   });
  for (Hit& hit : hits) hit.item += rows.begin;
  return hits;
}

}  // namespace transartm
