#include "model/edge_likelihood.h"

#include <algorithm>
#include <cmath>

#include "base/sums.h"
#include "simd/kernels.h"

namespace transartm {
namespace {

// The share of p(v|t) that comes from p(v), whatever the topic.
constexpr double kSmoothing = 0.01;
constexpr double kAdaptedSmoothing = 0.1;
// What is left of a vertex's counts without a transaction is noise below this share of its own.
constexpr double kRoundingShare = 1e-3;
// The same for its only transaction, beside which the counters may hold their random start.
constexpr double kStartingShare = 0.5;

}  // namespace

std::vector<double> VertexShares(const Collection& data) {
  const Vocabulary& vocabulary = data.vocabulary();
  std::vector<double> shares = data.statistics().vertex_weights;
  std::vector<double> totals(vocabulary.blocks().size());
  for (VertexId v = 0; v < shares.size(); ++v) totals[vocabulary.block_of(v)] += shares[v];
  for (VertexId v = 0; v < shares.size(); ++v) {
    if (shares[v] > 0) shares[v] /= totals[vocabulary.block_of(v)];
  }
  return shares;
}

EdgeLikelihood::EdgeLikelihood(const ModelState& model, const Collection& data,
                               const VertexMap& vertices, PhiAdjustment adjustment)
    : model_(model),
      data_(data),
      map_(vertices),
      adjustment_(adjustment),
      vertices_(data.vocabulary().size()) {
  const Layout& layout = *model.layout;
  std::vector<double> masses, sizes;
  for (BlockId block = 0; block < layout.block_rows.size(); ++block) {
    masses.push_back(Sum((*model.topic_mass)[block]));
    sizes.push_back(
        std::max({masses.back(), static_cast<double>(layout.block_rows[block].size()), 1.0}));
  }
  std::vector<std::optional<BlockId>> blocks;
  for (const Block& block : data.vocabulary().blocks()) blocks.push_back(layout.BlockFor(block));
  const double largest = std::ranges::max(sizes);
  const std::vector<double> shares = VertexShares(data);
  for (VertexId v = 0; v < vertices_.size(); ++v) {
    const std::optional<BlockId> block = blocks[data.vocabulary().block_of(v)];
    const uint32_t row = vertices.rows()[v];
    // Half an observation.
    vertices_[v] = {.least_share = 0.5 / (block ? sizes[*block] : largest),
                    .data_share = shares[v]};
    if (row == simd::kUnknownRow || masses[*block] == 0) continue;
    vertices_[v].count = Sum((*model.counts)[row]);
    vertices_[v].block_mass = masses[*block];
  }
}

void EdgeLikelihood::Compute(std::span<const VertexId> edge, double weight,
                             std::span<const double> posterior, Product& product) const {
  const size_t topics = model_.num_topics();
  const double smoothing = adjustment_.adapt ? kAdaptedSmoothing : kSmoothing;
  product.values.assign(topics, 1);
  product.log_scale = product.log_independent = product.num_unknown = 0;
  if (!posterior.empty()) {
    product.sorted.assign(edge.begin(), edge.end());
    std::ranges::sort(product.sorted);
  }
  const double factor = map_.Factor(data_.vocabulary().block_of(edge[0]), edge.size());
  double least = 1;  // no value is below it
  for (const VertexId v : edge) {
    const Vertex& vertex = vertices_[v];
    double own = 0, noise = 0;
    if (!posterior.empty()) {
      const auto [first, last] = std::equal_range(product.sorted.begin(), product.sorted.end(), v);
      const auto copies = static_cast<size_t>(last - first);
      // Online EM keeps less than the data's whole weight.
      own = weight * static_cast<double>(copies) *
            std::min(factor * adjustment_.counted_share,
                     vertex.count / data_.statistics().vertex_weights[v]);
      const bool is_alone = data_.statistics().vertex_occurrences[v] == copies;
      noise = own * (is_alone ? kStartingShare : kRoundingShare);
    }
    if (vertex.count - own <= noise) {
      const double log_share =
          std::log(adjustment_.adapt ? vertex.data_share : smoothing * vertex.least_share);
      product.log_scale += log_share;
      product.log_independent += log_share;
      ++product.num_unknown;
      continue;
    }
    const double share =
        adjustment_.adapt
            ? vertex.data_share
            : std::max((vertex.count - own) / (vertex.block_mass - own), vertex.least_share);
    product.log_independent += std::log(share);
    const auto multiply = [&](const auto* row) {
      for (size_t t = 0; t < topics; ++t) {
        product.values[t] *= (1 - smoothing) * row[t] + smoothing * share;
      }
    };
    if (own > 0) {
      RowWithout(v, own, posterior, product.rest);
      multiply(product.rest.data());
    } else {
      multiply(model_.phi->data(map_.rows()[v]));
    }
    if ((least *= smoothing * share) < 1e-100) {
      const double largest = std::ranges::max(product.values);
      for (double& value : product.values) value /= largest;
      product.log_scale += std::log(largest);
      least = 1;
    }
  }
}

void EdgeLikelihood::RowWithout(VertexId vertex, double own, std::span<const double> posterior,
                                std::vector<double>& rest) const {
  const uint32_t row = map_.rows()[vertex];
  const BlockId block = model_.layout->vocabulary->block_of(row);
  const float* counts = model_.counts->data(row);
  const float* phi = model_.phi->data(row);
  const float* mass = model_.topic_mass->data(block);
  rest.resize(posterior.size());
  double total = 0;
  for (size_t t = 0; t < rest.size(); ++t) {
    total += rest[t] = std::max(counts[t] - own * posterior[t], 0.0);
  }
  // The fit's posterior differed a little from this one, but the sum is known exactly.
  const double scale = (vertices_[vertex].count - own) / total;
  const double prior = model_.phi_prior.empty() ? 1e-30 : model_.phi_prior[block] + 1e-30;
  const double priors = prior * static_cast<double>(model_.layout->block_rows[block].size());
  for (size_t t = 0; t < rest.size(); ++t) {
    const double left = rest[t] * scale;
    const double mass_left = std::max(mass[t] - (counts[t] - left), left) + priors;
    // As a factor on Phi, which keeps what regularizers have done to it.
    rest[t] = std::min(
        phi[t] * ((left + prior) * (mass[t] + priors)) / ((counts[t] + prior) * mass_left), 1.0);
  }
}

}  // namespace transartm
