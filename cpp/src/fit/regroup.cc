#include "fit/regroup.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "base/hash.h"
#include "transartm/regularizer.h"

namespace transartm {
namespace {

using Share = Regrouper::Share;
using Shares = std::vector<Share>;

constexpr float kLeastPosterior = 0.1f;
constexpr int kPowerIterations = 8;
// A split must be worth this many times what the merge loses, and its sides this distinct.
constexpr double kMargin = 1.5;
constexpr double kLeastAgreement = 0.02;

// Calls visit(run) for each run of shares with the same key.
template <typename Visit>
void ForEachRun(std::span<const Share> shares, uint32_t Share::* key, Visit visit) {
  for (size_t first = 0, last = 0; first < shares.size(); first = last) {
    while (last < shares.size() && shares[last].*key == shares[first].*key) ++last;
    visit(shares.subspan(first, last - first));
  }
}

struct Sum {
  double weight = 0;
  double value = 0;
};

Sum SumOf(std::span<const Share> shares, const std::vector<float>& values, double offset = 0) {
  Sum sum;
  for (const Share& share : shares) {
    sum.weight += share.weight;
    sum.value += share.weight * (values[share.row] - offset);
  }
  return sum;
}

// Calls visit(an edge's shares, their sum, the mean value of its container's other edges).
template <typename Visit>
void ForEachEdge(const Shares& shares, const std::vector<float>& values, double offset,
                 Visit visit) {
  ForEachRun(shares, &Share::container, [&](std::span<const Share> container) {
    const Sum all = SumOf(container, values, offset);
    ForEachRun(container, &Share::edge, [&](std::span<const Share> edge) {
      if (edge.size() == container.size()) return;
      const Sum own = SumOf(edge, values, offset);
      visit(edge, own, (all.value - own.value) / std::max(all.weight - own.weight, 1e-30));
    });
  });
}

struct Worth {
  double agreement = 0;  // the correlation of sides within containers
  double value = 0;      // about the log-likelihood at stake
};

// `sides` has each vertex's chance of being on the first side.
Worth WorthOf(const Shares& shares, const std::vector<float>& sides) {
  const Sum all = SumOf(shares, sides);
  const double mean = all.weight > 0 ? all.value / all.weight : 0;
  if (!(mean > 1e-6 && mean < 1 - 1e-6)) return {};
  double covariance = 0;
  ForEachEdge(shares, sides, mean,
              [&](auto, const Sum& own, double others) { covariance += own.value * others; });
  const double agreement = std::max(covariance, 0.0) / (all.weight * mean * (1 - mean));
  const double entropy = -mean * std::log(mean) - (1 - mean) * std::log(1 - mean);
  return {agreement, all.weight * agreement * entropy};
}

// The division along which containers differ most, by power iteration. Vertices that the shares
// lack get 1/2.
std::vector<float> BestSides(const Shares& shares, size_t num_rows, uint64_t seed) {
  std::vector<float> values(num_rows), next(num_rows), weights(num_rows);
  std::vector<uint32_t> rows;
  for (const Share& share : shares) {
    if (weights[share.row] == 0) rows.push_back(share.row);
    weights[share.row] += share.weight;
  }
  for (const uint32_t row : rows) values[row] = UnitFloat(Combine(seed, row)) - 0.5f;
  const Sum all = SumOf(shares, values);
  // Shrinks the values of rare vertices, which are mostly noise.
  const auto caution = static_cast<float>(2 * all.weight / static_cast<double>(shares.size()));
  for (int i = 0; i < kPowerIterations; ++i) {
    ForEachEdge(shares, values, SumOf(shares, values).value / all.weight,
                [&](std::span<const Share> edge, const Sum&, double others) {
                  for (const Share& share : edge)
                    next[share.row] += share.weight * static_cast<float>(others);
                });
    double variance = 0;
    for (const uint32_t row : rows) {
      values[row] = std::exchange(next[row], 0.f) / (weights[row] + caution);
      variance += weights[row] * values[row] * values[row] / all.weight;
    }
    const auto scale = static_cast<float>(variance > 1e-30 ? 1 / std::sqrt(variance) : 0);
    for (const uint32_t row : rows) values[row] *= scale;
  }
  const auto mean =
      static_cast<float>(shares.empty() ? 0 : SumOf(shares, values).value / all.weight);
  for (const uint32_t row : rows) values[row] = 0.49f * std::tanh(2 * (values[row] - mean));
  for (float& value : values) value += 0.5f;
  return values;
}

// Makes the first side the one that fewer containers hold, so that a background topic which gives
// that side away stays one.
void PutNarrowSideFirst(const Shares& shares, std::vector<float>& sides) {
  double first_ahead = 0;
  ForEachRun(shares, &Share::container, [&](std::span<const Share> container) {
    const Sum sum = SumOf(container, sides);
    first_ahead += sum.value > sum.weight / 2 ? 1 : -1;
  });
  if (first_ahead <= 0) return;
  for (float& side : sides) side = 1 - side;
}

// For each topic, the one that it overlaps most in containers or in vertices.
std::vector<size_t> NearestTopics(const std::vector<Shares>& shares, uint32_t Share::* key) {
  struct Cell {
    uint32_t topic;
    float weight;
  };
  const size_t topics = shares.size();
  std::vector<std::vector<Cell>> by_key;
  for (uint32_t t = 0; t < topics; ++t) {
    for (const Share& share : shares[t]) {
      if (share.*key >= by_key.size()) by_key.resize(share.*key + 1);
      std::vector<Cell>& cells = by_key[share.*key];
      if (cells.empty() || cells.back().topic != t) cells.push_back({t, 0});
      cells.back().weight += share.weight;
    }
  }
  std::vector<double> products(topics * topics);
  for (const std::vector<Cell>& cells : by_key) {
    for (const Cell& a : cells) {
      for (const Cell& b : cells)
        products[a.topic * topics + b.topic] += double{a.weight} * b.weight;
    }
  }
  std::vector<size_t> nearest(topics);
  for (size_t a = 0; a < topics; ++a) {
    double best = -1;
    for (size_t b = 0; b < topics; ++b) {
      const double overlap = products[a * topics + b] / std::sqrt(products[b * topics + b] + 1e-30);
      if (b != a && overlap > best) std::tie(best, nearest[a]) = std::pair(overlap, b);
    }
  }
  return nearest;
}

struct Merge {
  double loss;
  size_t freed, kept;

  auto operator<=>(const Merge&) const = default;
};

// Cheapest first.
std::vector<Merge> Merges(const std::vector<Shares>& shares, const Matrix& counts,
                          ProcessorPool& pool) {
  std::vector<Merge> merges;
  std::vector<float> sides(counts.rows());
  Shares both;
  for (const auto key : {&Share::container, &Share::row}) {
    const std::vector<size_t> nearest = NearestTopics(shares, key);
    for (size_t a = 0; a < shares.size(); ++a) {
      pool.CheckStop();
      const size_t b = nearest[a];
      both.clear();
      std::merge(shares[a].begin(), shares[a].end(), shares[b].begin(), shares[b].end(),
                 std::back_inserter(both),
                 [](const Share& x, const Share& y) { return x.edge < y.edge; });
      for (const Share& share : both) {
        const std::span<const float> row = counts[share.row];
        sides[share.row] = row[a] / (row[a] + row[b] + 1e-30f);
      }
      merges.push_back({WorthOf(both, sides).value, a, b});
    }
  }
  std::sort(merges.begin(), merges.end());
  return merges;
}

// Divides one half of the containers and judges by the other, which the division cannot overfit.
Worth SplitWorth(const Shares& shares, size_t num_rows, uint64_t seed) {
  Shares halves[2];
  for (const Share& share : shares) halves[Mix(share.container) % 2].push_back(share);
  Worth worth = WorthOf(halves[1], BestSides(halves[0], num_rows, seed));
  worth.value *= 2;
  return worth;
}

}  // namespace

std::vector<bool> MovableTopics(const ModelOptions& options, const Layout& layout) {
  const size_t topics = layout.num_topics();
  std::vector<std::vector<bool>> scopes(topics);  // which regularizers each topic is under
  for (const auto& regularizer : options.regularizers) {
    if (!regularizer->treats_topics_alike()) return std::vector<bool>(topics);
    const auto mask = layout.TopicMask(regularizer->options().scope, regularizer->name());
    for (size_t t = 0; t < topics; ++t) scopes[t].push_back(mask[t] != 0);
  }
  std::map<std::vector<bool>, size_t> sizes;
  for (const auto& scope : scopes) ++sizes[scope];
  const auto largest = std::max_element(
      sizes.begin(), sizes.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  std::vector<bool> movable;
  for (const auto& scope : scopes) movable.push_back(scope == largest->first);
  return movable;
}

void Regrouper::Add(const Window& window) {
  if (!window.has_posteriors) return;
  const Batch& batch = *window.batch;
  for (size_t d = window.first; d < window.last; ++d, ++num_containers_) {
    for (size_t x = batch.container_offsets[d]; x < batch.container_offsets[d + 1];
         ++x, ++num_edges_) {
      const std::span<const float> posterior = window.posteriors[x - window.first_edge()];
      const float ratio = window.ratios[x - window.first_edge()];
      float weight;
      vertices_.Weigh(batch, x, 1, &weight);
      if (ratio == 0) continue;
      const float least = kLeastPosterior * weight / ratio;
      for (size_t t = 0; t < posterior.size(); ++t) {
        if (posterior[t] <= least) continue;
        for (const VertexId vertex : batch.edge(x)) {
          shares_[t].push_back(
              {num_containers_, num_edges_, vertices_.rows()[vertex], posterior[t] * ratio});
        }
      }
    }
  }
}

size_t Regrouper::Regroup(Matrix& counts, const std::vector<bool>& movable, uint64_t seed,
                          ProcessorPool& pool) const {
  const size_t topics = shares_.size();
  std::vector<std::pair<double, size_t>> splits;
  std::vector<Worth> worths(topics);
  pool.Run(topics,
           [&](size_t t, size_t) { worths[t] = SplitWorth(shares_[t], counts.rows(), seed); });
  for (size_t t = 0; t < topics; ++t) {
    if (worths[t].agreement > kLeastAgreement) splits.emplace_back(worths[t].value, t);
  }
  if (splits.empty()) return 0;
  std::sort(splits.rbegin(), splits.rend());

  std::vector<bool> changed(topics);
  size_t num_freed = 0;
  for (const auto& [loss, freed, kept] : Merges(shares_, counts, pool)) {
    if (!movable[freed] || changed[freed] || changed[kept]) continue;
    const auto split =
        std::find_if(splits.begin(), splits.end(), [&, a = freed, b = kept](const auto& each) {
          return !changed[each.second] && each.second != a && each.second != b;
        });
    if (split == splits.end() || split->first <= kMargin * loss) continue;
    const size_t divided = split->second;
    std::vector<float> sides = BestSides(shares_[divided], counts.rows(), seed);
    PutNarrowSideFirst(shares_[divided], sides);
    for (size_t row = 0; row < counts.rows(); ++row) {
      const std::span<float> values = counts[row];
      values[kept] += values[freed];
      values[freed] = values[divided] * sides[row];
      values[divided] -= values[freed];
    }
    changed[freed] = changed[kept] = changed[divided] = true;
    ++num_freed;
  }
  return num_freed;
}

}  // namespace transartm
