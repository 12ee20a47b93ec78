#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "parallel/processor_pool.h"
#include "recommend/rows.h"
#include "transartm/matrix.h"
#include "transartm/recommender.h"

namespace transartm::recommend {

// The length of an array with a score for each item.
size_t PaddedItems(size_t items);

// Phi of the items, laid out to be multiplied with many queries' theta.
class ItemPanels {
 public:
  // fill(item, row) writes an item's topics, from any thread. The row is padded as in a Matrix.
  ItemPanels(size_t items, size_t topics, const std::function<void(size_t, float*)>& fill,
             ProcessorPool& pool);

  size_t items() const { return items_; }
  size_t topics() const { return topics_; }
  float At(size_t item, size_t topic) const;

  // Writes the theta of a query to a row of zeros. Each zero that it leaves saves time.
  using Infer = std::function<void(size_t query, size_t worker, float* theta)>;
  // Takes sum_t theta_t phi_vt for every item, and may overwrite them.
  using Use = std::function<void(size_t query, size_t worker, const float* theta, float* scores)>;
  // Calls both for each query on one thread, which holds the scores of a few queries at a time.
  void Score(size_t num_queries, const Infer& infer, const Use& use, ProcessorPool& pool) const;

 private:
  size_t items_;
  size_t topics_;
  Matrix panels_;
};

// A score that is never chosen.
inline constexpr float kExcluded = -3e38f;

// The n best of all scores, or of the candidates, which are distinct and ascending.
std::vector<Weighted> TopN(std::span<const float> scores, size_t n,
                           const std::optional<std::vector<uint32_t>>& candidates = {});

// find(name) is an item or kNone. Warns of the latter.
std::optional<std::vector<uint32_t>> FindCandidates(
    const RecommendOptions& options, const std::function<uint32_t(std::string_view)>& find,
    const Monitor& monitor);

// The id of a given vertex for each query, or kNone. Warns of names that find(name) does not know.
std::vector<uint32_t> FindGiven(const GivenVertex& given, size_t num_queries,
                                const std::function<uint32_t(std::string_view)>& find,
                                const Monitor& monitor);

// Multiplies theta by a row of Phi and normalises it, unless that would leave nothing.
void Condition(std::span<float> theta, const float* phi);

// One query's result, with items as the catalog numbers them.
struct Answer {
  std::vector<Weighted> items;
  std::vector<std::vector<Reason>> topics;
  std::vector<std::vector<Reason>> history;
};

// Empty ones. Throws OutOfMemory if they, and the result made of them, would not fit when full.
std::vector<Answer> RoomForAnswers(size_t queries, size_t n, size_t choices);

Recommendations Collect(std::vector<Answer> answers, const std::string& modality,
                        const std::function<std::string_view(uint32_t)>& name_of);

}  // namespace transartm::recommend
