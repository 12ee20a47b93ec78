#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "transartm/monitor.h"
#include "transartm/scores/top_vertices.h"
#include "transartm/search.h"

// What a picture of a model's topics needs. For what containers add to it, see survey.h.

namespace transartm {

// The block that says most about the topics: the first that has at least half the counts of the
// heaviest. Blocks of `time_modality` come last. An empty name matches any.
BlockId MainBlock(const ModelState& model, std::string_view modality = {},
                  std::string_view transaction_type = {}, std::string_view time_modality = {});

// p(v) within its block, for each row of Phi.
std::vector<float> VertexShares(const ModelState& model, const Monitor& monitor = {});

// For each of `vertices` as the query, the `count` topics with the largest p(t|v) as the score.
std::vector<Hit> TopicsOfVertices(const ModelState& model, std::span<const VertexId> vertices,
                                  size_t count, const Monitor& monitor = {});

using VertexLists = std::vector<std::vector<RankedVertex>>;

// The lists of TopVertices for each relevance i / kSteps at once, from one pass over a block.
class VertexRanking {
 public:
  static constexpr int kSteps = 20;

  VertexRanking(const ModelState& model, BlockId block, size_t count, const Monitor& monitor = {});

  // Each topic's best vertices, up to the constructor's count.
  VertexLists Top(size_t count, double relevance) const;
  // For each topic, the vertices that are listed at some relevance.
  const VertexLists& candidates() const { return candidates_; }
  // The share of distinct vertices among all topics' `count` best.
  double Diversity(size_t count, double relevance) const;
  // The largest relevance, from 0.6 down to 0.25, at which few topics share their first vertices.
  double DistinctRelevance() const;

 private:
  size_t count_;
  VertexLists candidates_;
};

// Topics as discs that do not overlap, with an area in proportion to their size, in the square
// [-1, 1]^2. Similar topics lie near each other; long distances mean little.
//
// The similarity of two topics in a block is the cosine of phi_vt / sqrt(p(v)) over the 200 largest
// such values of each, so vertices that are common everywhere do not make topics alike.
struct TopicMap {
  static constexpr size_t kMostTopics = 2000;
  static constexpr size_t kNeighbours = 5;
  static constexpr float kDuplicateSimilarity = 0.85f;

  struct Disc {
    double x = 0, y = 0, radius = 0;
  };

  std::vector<Disc> discs;  // by topic; a dead one has the radius 0
  // For each topic as the query, the most similar ones.
  std::vector<Hit> neighbours;
  // The neighbours that reach kDuplicateSimilarity in every block, each pair once.
  std::vector<Hit> duplicates;
};

// Places the topics by t-SNE (van der Maaten and Hinton, 2008) of their similarity in `block`.
// Throws InvalidArgument for more than kMostTopics.
TopicMap MapTopics(const ModelState& model, BlockId block, const Monitor& monitor = {});

struct Trends {
  // From the earliest to the latest. Of merged intervals, the heaviest stands for all.
  std::vector<VertexId> intervals;
  std::vector<double> volumes;  // p(interval)
  Matrix shares;                // p(t | interval), as intervals x topics
  // By topic: the share of its counts that would have to move for its trend to be flat.
  std::vector<double> unevenness;
};

// phi_vt n_t, as the rows of a block x topics.
Matrix ExpectedCounts(const ModelState& model, BlockId block);

// Each topic's share of each interval of a block of numbers or of dates that start with the year.
// `counts` are its ExpectedCounts, or the interval_counts of a Survey. With `most_points`,
// neighbouring intervals are merged until there are no more than that, and so are those with under
// a quarter of the mean volume, whose shares would be noise.
Trends TopicTrends(const ModelState& model, BlockId block, const Matrix& counts,
                   std::optional<size_t> most_points = std::nullopt, const Monitor& monitor = {});

}  // namespace transartm
