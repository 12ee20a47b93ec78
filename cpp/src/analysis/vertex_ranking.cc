#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <set>

#include "analysis/block_shares.h"
#include "base/settings.h"
#include "base/stop_check.h"
#include "transartm/overview.h"

namespace transartm {
namespace {

constexpr size_t kFirstVertices = 5;
constexpr double kEnoughDiversity = 0.95;
// In steps. Below the lowest, vertices that were seen once come first.
constexpr int kHighestDistinct = 12;
constexpr int kLowestDistinct = 5;

// Ranks the candidates of one topic at any relevance.
class Ranker {
 public:
  explicit Ranker(const std::vector<RankedVertex>& candidates) {
    for (const RankedVertex& each : candidates) {
      logs_.emplace_back(std::log(each.probability), std::log(each.lift));
    }
  }

  // Positions among the candidates, best first.
  std::vector<size_t> Best(size_t count, double relevance) const {
    std::vector<std::pair<double, size_t>> keys;
    for (const auto& [probability, lift] : logs_) {
      keys.emplace_back(-(relevance * probability + (1 - relevance) * lift), keys.size());
    }
    count = std::min(count, keys.size());
    std::partial_sort(keys.begin(), keys.begin() + static_cast<ptrdiff_t>(count), keys.end());
    std::vector<size_t> best;
    for (size_t i = 0; i < count; ++i) best.push_back(keys[i].second);
    return best;
  }

 private:
  std::vector<std::pair<double, double>> logs_;
};

}  // namespace

// Rows are visited from the rarest up. One that is less likely than `count` rarer ones also has
// less lift than they have, and so is not listed at any relevance.
VertexRanking::VertexRanking(const ModelState& model, BlockId block, size_t count,
                             const Monitor& monitor)
    : count_(count), candidates_(model.num_topics()) {
  RequireRange("count", static_cast<double>(count), 1, 1e9);
  const std::vector<float> shares = BlockShares(model, block, monitor);
  std::vector<uint32_t> order(shares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return shares[i]; });

  std::vector<std::priority_queue<float, std::vector<float>, std::greater<>>> likeliest(
      model.num_topics());
  std::vector<float> to_beat(model.num_topics());
  StopCheck check_stop(monitor);
  for (const uint32_t i : order) {
    check_stop();
    if (shares[i] == 0) continue;
    const auto row = static_cast<VertexId>(model.layout->block_rows[block].begin + i);
    const std::span<const float> phi = (*model.phi)[row];
    for (size_t t = 0; t < phi.size(); ++t) {
      if (phi[t] <= to_beat[t]) continue;
      candidates_[t].push_back({row, phi[t], phi[t] / shares[i]});
      likeliest[t].push(phi[t]);
      if (likeliest[t].size() > count) likeliest[t].pop();
      if (likeliest[t].size() == count) to_beat[t] = likeliest[t].top();
    }
  }
  for (std::vector<RankedVertex>& candidates : candidates_) {
    check_stop();
    std::ranges::sort(candidates, {}, &RankedVertex::vertex);
    const Ranker ranker(candidates);
    std::set<size_t> listed;
    for (int step = 0; step <= kSteps; ++step) {
      for (const size_t i : ranker.Best(count, step / double{kSteps})) listed.insert(i);
    }
    std::vector<RankedVertex> kept;
    for (const size_t i : listed) kept.push_back(candidates[i]);
    candidates = std::move(kept);
  }
}

VertexLists VertexRanking::Top(size_t count, double relevance) const {
  RequireRange("relevance", relevance, 0, 1);
  VertexLists lists;
  for (const std::vector<RankedVertex>& candidates : candidates_) {
    std::vector<RankedVertex>& list = lists.emplace_back();
    for (const size_t i : Ranker(candidates).Best(std::min(count, count_), relevance)) {
      list.push_back(candidates[i]);
    }
  }
  return lists;
}

double VertexRanking::Diversity(size_t count, double relevance) const {
  std::set<VertexId> distinct;
  double listed = 0;
  for (const std::vector<RankedVertex>& list : Top(count, relevance)) {
    for (const RankedVertex& each : list) distinct.insert(each.vertex);
    listed += static_cast<double>(list.size());
  }
  return listed > 0 ? static_cast<double>(distinct.size()) / listed : 1;
}

double VertexRanking::DistinctRelevance() const {
  const auto diversity = [&](int step) { return Diversity(kFirstVertices, step / double{kSteps}); };
  // Where topics far outnumber the vertices, no relevance makes their lists distinct.
  const double enough = kEnoughDiversity * diversity(kLowestDistinct);
  int step = kHighestDistinct;
  while (step > kLowestDistinct && diversity(step) < enough) --step;
  return step / double{kSteps};
}

}  // namespace transartm
