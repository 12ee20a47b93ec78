#include "fit/start.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "fit/folds.h"

namespace transartm {
namespace {

// The share of a topic's starting counts that its container gives.
constexpr double kSeedShare = 0.25;
constexpr size_t kCandidatesPerTopic = 2;

// A container as a sparse vector over the rows of Phi.
struct Seed {
  std::vector<std::pair<uint32_t, float>> entries;
  double weight = 0;
};

std::vector<Seed> Candidates(const Training& training, size_t sample_edges, EStep& e_step) {
  const Collection& data = training.data;
  const size_t needed =
      kCandidatesPerTopic * training.options.num_topics * data.num_edges() / data.num_containers();
  std::vector<Seed> seeds;
  std::vector<float> weights;
  for (BatchPart part : Sample(data, std::max(sample_edges, needed))) {
    // Not the containers that the history follows, which would then look too well fitted.
    part.stripe = part.num_stripes - 1;
    const std::shared_ptr<const Batch> batch = e_step.reader().Read(part);
    weights.resize(batch->num_edges());
    e_step.vertices().Weigh(*batch, 0, weights.size(), weights.data());
    for (size_t d = 0; d < batch->num_containers(); ++d) {
      Seed seed;
      for (size_t x = batch->container_offsets[d]; x < batch->container_offsets[d + 1]; ++x) {
        for (const VertexId vertex : batch->edge(x)) {
          seed.entries.emplace_back(e_step.vertices().rows()[vertex], weights[x]);
          seed.weight += weights[x];
        }
      }
      if (seed.weight > 0) seeds.push_back(std::move(seed));
    }
  }
  for (size_t i = 1; i < seeds.size(); ++i) {
    std::swap(seeds[i], seeds[Combine(training.options.seed, i) % (i + 1)]);
  }
  return seeds;
}

}  // namespace

std::shared_ptr<Matrix> StartingCounters(const Training& training, const DataScale& scale,
                                         size_t sample_edges, EStep& e_step, MStep& m_step) {
  const std::shared_ptr<const ModelState> model = training.store.state();
  const size_t topics = model->num_topics();
  std::shared_ptr<Matrix> counters = m_step.SpareMatrix();
  m_step.rows().ForEach([&](const RowTasks::Tile& tile) {
    const double spread = (1 - kSeedShare) *
                          static_cast<double>(model->layout->block_rows[tile.block].size()) /
                          static_cast<double>(topics);
    for (size_t row = tile.rows.begin; row < tile.rows.end; ++row) {
      const auto factor = static_cast<float>(spread * scale.row_weights[row]);
      for (size_t t = 0; t < topics; ++t) (*counters)[row][t] = factor * (*model->phi)[row][t];
    }
  });

  const std::vector<Seed> seeds = Candidates(training, sample_edges, e_step);
  const double topic_weight =
      std::accumulate(scale.block_weights.begin(), scale.block_weights.end(), 0.0) /
      static_cast<double>(topics);
  for (size_t t = 0; t < std::min(topics, seeds.size()); ++t) {
    const auto factor = static_cast<float>(kSeedShare * topic_weight / seeds[t].weight);
    for (const auto& [row, weight] : seeds[t].entries) (*counters)[row][t] += factor * weight;
  }
  return counters;
}

}  // namespace transartm
