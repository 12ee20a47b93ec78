#include <cmath>
#include <map>
#include <set>

#include "analysis/block_shares.h"
#include "analysis/disc_layout.h"
#include "analysis/leaders.h"
#include "base/stop_check.h"
#include "transartm/overview.h"

namespace transartm {
namespace {

constexpr size_t kComparedVertices = 200;

// Topics x topics. Two topics that are both empty in the block are alike there.
Matrix Similarities(const ModelState& model, BlockId block, const Monitor& monitor) {
  const VertexLists lists = TopVertices(model, block, kComparedVertices, 0.5);
  Matrix similarity(lists.size(), lists.size());
  std::map<VertexId, std::vector<std::pair<size_t, float>>> topics_of;
  for (size_t t = 0; t < lists.size(); ++t) {
    double squares = 0;
    for (const RankedVertex& each : lists[t]) squares += double{each.probability} * each.lift;
    for (const auto& [vertex, probability, lift] : lists[t]) {
      topics_of[vertex].emplace_back(t, std::sqrt(double{probability} * lift / squares));
    }
    for (size_t s = 0; s < lists.size() && lists[t].empty(); ++s) {
      similarity[t][s] = lists[s].empty();
    }
  }
  StopCheck check_stop(monitor);
  for (const auto& [vertex, topics] : topics_of) {
    check_stop();
    for (const auto& [t, weight] : topics) {
      float* row = similarity.data(t);
      for (const auto& [s, other] : topics) row[s] += weight * other;
    }
  }
  return similarity;
}

std::vector<Hit> Duplicates(const ModelState& model, BlockId block, std::span<const Hit> neighbours,
                            const Monitor& monitor) {
  std::vector<Hit> pairs;
  std::set<std::pair<size_t, size_t>> seen;
  for (const Hit& hit : neighbours) {
    const std::pair<size_t, size_t> pair = std::minmax(hit.query, hit.item);
    if (hit.score >= TopicMap::kDuplicateSimilarity && seen.insert(pair).second) {
      pairs.push_back({pair.first, pair.second, hit.score});
    }
  }
  for (BlockId other = 0; other < model.layout->block_rows.size() && !pairs.empty(); ++other) {
    if (other == block) continue;
    const Matrix similarity = Similarities(model, other, monitor);
    std::erase_if(pairs, [&](const Hit& pair) {
      return similarity[pair.query][pair.item] < TopicMap::kDuplicateSimilarity;
    });
  }
  std::ranges::stable_sort(pairs, std::greater(), &Hit::score);
  return pairs;
}

}  // namespace

TopicMap MapTopics(const ModelState& model, BlockId block, const Monitor& monitor) {
  if (model.num_topics() > TopicMap::kMostTopics) {
    throw InvalidArgument("a map can show " + std::to_string(TopicMap::kMostTopics) +
                          " topics, not " + std::to_string(model.num_topics()));
  }
  RowsOf(model, block);  // refuses an unknown block
  const std::vector<double> all_sizes = model.TopicSizes();
  std::vector<size_t> live;
  std::vector<double> sizes;
  for (size_t t = 0; t < all_sizes.size(); ++t) {
    if (!(all_sizes[t] > 0)) continue;
    live.push_back(t);
    sizes.push_back(all_sizes[t]);
  }

  TopicMap map{.discs = std::vector<TopicMap::Disc>(model.num_topics())};
  const Matrix all = Similarities(model, block, monitor);
  Matrix similarity(live.size(), live.size());
  for (size_t i = 0; i < live.size(); ++i) {
    for (size_t j = 0; j < live.size(); ++j) {
      similarity[i][j] = i == j ? 0 : std::min(all[live[i]][live[j]], 1.f);
    }
    const Leaders<size_t> nearest = Largest(similarity[i], TopicMap::kNeighbours);
    for (const auto& [score, j] : nearest.entries()) {
      map.neighbours.push_back({live[i], live[j], score});
    }
  }
  map.duplicates = Duplicates(model, block, map.neighbours, monitor);
  const std::vector<TopicMap::Disc> discs = LayOutDiscs(similarity, sizes, monitor);
  for (size_t i = 0; i < live.size(); ++i) map.discs[live[i]] = discs[i];
  return map;
}

}  // namespace transartm
