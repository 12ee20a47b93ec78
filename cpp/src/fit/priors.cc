#include "fit/priors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sums.h"
#include "simd/kernels.h"
#include "transartm/regularizer.h"

namespace transartm {
namespace {

// In units of one observation. Those of alpha are for its sum over the topics. The limits matter:
// a larger prior flattens the counts, from which a still larger one would be learnt.
constexpr double kLeastAlpha = 0.5;
constexpr double kMostAlpha = 5;
// This share of alpha is the same for every topic, so that none starves. The rest goes by the
// square of a topic's spread over the containers. The widest topics then take the vertices that are
// common everywhere, which would otherwise blur all the others.
constexpr double kEvenShare = 0.75;
constexpr double kFirstBeta = 0.03;
constexpr double kLeastBeta = 0.002;
constexpr double kMostBeta = 0.1;
constexpr double kHotBeta = 0.6;
// Factors on the learnt beta.
constexpr double kCooled = 2;
constexpr float kInResult = 0.25f;
// No beta adds more than this share to a block's counts.
constexpr double kMostSmoothing = 0.3;
constexpr size_t kCellsToLearnFrom = 1 << 20;

double Limited(double beta, const Layout& layout, const DataScale& scale, BlockId block) {
  const auto cells = static_cast<double>(layout.block_rows[block].size() * layout.num_topics());
  if (scale.block_weights[block] == 0) return beta;
  return std::min(beta * scale.block_units[block],
                  kMostSmoothing * scale.block_weights[block] / cells);
}

}  // namespace

DataScale::DataScale(const Layout& layout, const VertexMap& vertices, const Collection& data)
    : row_weights(layout.vocabulary->size()),
      block_weights(layout.block_rows.size()),
      block_units(layout.block_rows.size(), 1) {
  const Statistics& statistics = data.statistics();
  std::vector<double> occurrences(block_weights.size()), counts(block_weights.size());
  double expected = 0;  // the counts of words, each times its chance of being in a container
  for (VertexId vertex = 0; vertex < data.vocabulary().size(); ++vertex) {
    const uint32_t row = vertices.rows()[vertex];
    if (row == simd::kUnknownRow) continue;
    const BlockId source = data.vocabulary().block_of(vertex);
    const double factor = statistics.single_weights[source] > 0 ? vertices.Factor(source, 1)
                                                                : vertices.Factor(source, 2);
    const BlockId block = layout.vocabulary->block_of(row);
    row_weights[row] += factor * statistics.vertex_weights[vertex];
    block_weights[block] += factor * statistics.vertex_weights[vertex];
    most_weight += std::max(vertices.Factor(source, 1), vertices.Factor(source, 2)) *
                   statistics.vertex_weights[vertex];
    counts[block] += statistics.vertex_weights[vertex];
    const auto edges = static_cast<double>(statistics.vertex_occurrences[vertex]);
    occurrences[block] += edges;
    if (statistics.joint_weights[source] == 0) {
      expected += statistics.vertex_weights[vertex] *
                  std::min(1.0, edges / static_cast<double>(data.num_containers()));
    }
  }
  // An observation is a count of 1, or a whole edge where edges weigh less than that.
  const auto unit_of = [](double weight, double count, double edges) {
    return weight > 0 ? weight / std::max(count, edges) : 1;
  };
  for (size_t block = 0; block < block_units.size(); ++block) {
    block_units[block] = unit_of(block_weights[block], counts[block], occurrences[block]);
  }
  // A heavily weighted label must not inflate the prior of containers that lack it.
  size_t main = 0;
  for (size_t block = 0; block < counts.size(); ++block) {
    if (block_weights[block] > 0 &&
        (block_weights[main] == 0 || occurrences[block] > occurrences[main]))
      main = block;
  }
  unit = block_units[main];
  mean_count = Sum(counts) / std::max(Sum(occurrences), 1.0);
  if (mean_count > 1) own_share = static_cast<float>(std::pow(mean_count, -expected / Sum(counts)));
}

Priors InitialPriors(const Layout& layout, const DataScale& scale) {
  Priors priors;
  priors.alphas.assign(
      layout.num_topics(),
      static_cast<float>(kMostAlpha * scale.unit / static_cast<double>(layout.num_topics())));
  for (BlockId block = 0; block < layout.block_rows.size(); ++block) {
    priors.betas.push_back(static_cast<float>(Limited(kFirstBeta, layout, scale, block)));
  }
  return priors;
}

std::vector<float> SamplingBetas(const Layout& layout, const DataScale& scale,
                                 std::vector<float> learnt, double heat) {
  for (BlockId block = 0; block < learnt.size(); ++block) {
    const double hot = Limited(kHotBeta, layout, scale, block);
    const double cool = std::min(hot, kCooled * learnt[block]);
    learnt[block] = static_cast<float>(std::pow(hot, heat) * std::pow(cool, 1 - heat));
  }
  return learnt;
}

std::vector<float> ResultBetas(std::vector<float> learnt) {
  for (float& beta : learnt) beta *= kInResult;
  return learnt;
}

std::vector<float> LearnBetas(const ModelState& model, const DataScale& scale,
                              const std::vector<float>& start) {
  const Layout& layout = *model.layout;
  std::vector<float> betas = start;
  for (BlockId block = 0; block < betas.size(); ++block) {
    if (scale.block_weights[block] == 0) continue;
    const RowRange rows = layout.block_rows[block];
    Concentration concentration(rows.size(), scale.block_units[block]);
    const size_t step = 1 + rows.size() * layout.num_topics() / kCellsToLearnFrom;
    for (size_t row = rows.begin; row < rows.end; row += step) {
      concentration.AddCounts((*model.counts)[row], static_cast<double>(step));
    }
    for (const float mass : (*model.topic_mass)[block]) concentration.AddTotal(mass);
    betas[block] = static_cast<float>(
        concentration.Estimate(start[block], Limited(kLeastBeta, layout, scale, block),
                               Limited(kMostBeta, layout, scale, block)));
  }
  return betas;
}

void YieldToSparsing(const ModelOptions& options, ModelState& model) {
  for (const auto& regularizer : options.regularizers) {
    if (!regularizer->sparses()) continue;
    const bool of_phi = dynamic_cast<const PhiRegularizer*>(regularizer.get()) != nullptr;
    (of_phi ? model.phi_prior : model.theta_prior).clear();
  }
}

AlphaLearner::AlphaLearner(const DataScale& scale, const VertexMap& vertices,
                           std::vector<float> alphas)
    : vertices_(vertices),
      unit_(scale.unit),
      alphas_(std::move(alphas)),
      alpha_sum_(Sum(alphas_)),
      spread_(alphas_.size(), 1),
      counts_(alphas_.size()),
      concentration_(alphas_.size(), unit_) {}

void AlphaLearner::Add(const Window& window) {
  for (size_t d = window.first; d < window.last; ++d) {
    const size_t first = window.batch->container_offsets[d];
    weights_.resize(window.batch->container_offsets[d + 1] - first);
    const double mass = vertices_.Weigh(*window.batch, first, weights_.size(), weights_.data());
    if (mass == 0) continue;
    for (size_t t = 0; t < counts_.size(); ++t) {
      const double count = window.theta[d - window.first][t] * (mass + alpha_sum_) - alphas_[t];
      counts_[t] = static_cast<float>(count);
      spread_[t] += std::clamp(count / unit_, 0.0, 1.0);
    }
    concentration_.AddCounts(counts_);
    concentration_.AddTotal(mass);
  }
}

std::vector<float> AlphaLearner::Estimate(bool even) const {
  const auto topics = static_cast<double>(counts_.size());
  const double per_topic = unit_ / topics;
  const double mean =
      concentration_.Estimate(alpha_sum_ / topics, kLeastAlpha * per_topic, kMostAlpha * per_topic);
  const double squares = std::inner_product(spread_.begin(), spread_.end(), spread_.begin(), 0.0);
  std::vector<float> alphas;
  for (const double spread : spread_) {
    const double uneven = topics * spread * spread / squares;
    alphas.push_back(static_cast<float>(mean * std::lerp(uneven, 1.0, even ? 1 : kEvenShare)));
  }
  return alphas;
}

}  // namespace transartm
