#pragma once

#include <vector>

#include "recommend/counts.h"
#include "simd/ranking_kernels.h"

namespace transartm::recommend {

// All that speaks for each item in one query.
struct Inputs {
  std::vector<simd::Column> columns;
  // For each column, its weight in the blend before any learning.
  std::vector<float> default_weights;
  // What holds for all items, such as the length of the history.
  std::vector<float> constants;
};

// Gathers the inputs of queries. Each thread needs its own. Their number and order depend only on
// the settings, and on whether the query has contexts.
class Evidence {
 public:
  Evidence(const Catalog& catalog, const Counts& counts);

  // The result lasts until the next call, and refers to the padded `topic_scores`.
  const Inputs& Gather(const Query& query, const float* topic_scores);

 private:
  // A row of zeros, one for each item.
  float* NewRow();
  // Values that sum to `total`, and count by their share of it.
  void AddShares(const float* values, double total, float default_weight = 0);
  void AddCounts(const float* values, float scale, float default_weight = 0);
  void AddConstant(double count);

  void AddOwn(const Query& query);
  void AddParents(const Query& query, const float* topic_scores);
  // Sets similarities_ and neighbours_.
  void FindNeighbours(const Query& query, bool recent);
  // The items of the neighbours, by this power of their similarity.
  void AddVotes(float power);
  void AddRegression(simd::Column votes);
  void AddSequenceNeighbours(const Query& query);
  void AddContext(const Query& query, size_t slot);

  const Catalog& catalog_;
  const Counts& counts_;
  Inputs inputs_;
  std::vector<Matrix> rows_;
  size_t used_rows_ = 0;
  SparseSums similarities_;           // by container
  std::vector<Weighted> neighbours_;  // the most similar first, as shares of its similarity
  SparseSums by_row_;
  std::vector<float> by_parent_;
  std::vector<float> matches_;
  std::vector<uint32_t> own_items_;  // distinct
  std::vector<float> predictions_;
};

}  // namespace transartm::recommend
