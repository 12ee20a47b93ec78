#pragma once

#include <memory>
#include <span>
#include <vector>

#include "transartm/model.h"

// Finding containers and vertices by their topics. The similarity of two distributions over topics
// is sum_t sqrt(p_t q_t), from 0 to 1.

namespace transartm {

// Results come query by query, best first. Those with a score of 0 are left out.
struct Hit {
  size_t query;
  size_t item;
  float score;
};

class VertexIndex;

// The containers of a collection, ready to be searched exactly. It keeps a copy of the model, and
// may be used from many threads. A container with no known vertex has no topics to match.
class SearchIndex {
 public:
  static constexpr double kDefaultBlend = 0.5;

  // A score is (1 - blend) * the similarity of theta + blend * the cosine of the vertices' TF-IDF
  // weights, where vertices count that the model does not know too.
  SearchIndex(const MasterModel& model, const Collection& data, double blend = kDefaultBlend,
              const Monitor& monitor = {});

  const StringTable& container_ids() const { return profiles_.container_ids; }

  // The `count` containers most like each container of `queries`.
  std::vector<Hit> Search(const Collection& queries, size_t count,
                          const Monitor& monitor = {}) const;
  // Those most like the indexed containers at these positions, each without itself.
  std::vector<Hit> Neighbours(std::span<const size_t> positions, size_t count,
                              const Monitor& monitor = {}) const;

 private:
  MasterModel model_;
  float blend_;
  Theta profiles_;  // the square roots of theta
  std::shared_ptr<const VertexIndex> vertices_;
};

// For each topic as the query, the `count` containers with the largest theta_td as the score; of
// equal ones the longest. Those whose transactions weigh less than `min_length` are left out.
std::vector<Hit> TypicalContainers(const MasterModel& model, const Collection& data, size_t count,
                                   double min_length = 0, const Monitor& monitor = {});

// The `count` vertices of a block whose p(t|v) is most like that of each of `vertices`, which may
// be of another block. Items are the model's vertex ids. One count spread as p(t) is added to each
// vertex, so that a vertex seen once does not look certain.
std::vector<Hit> SimilarVertices(const MasterModel& model, std::span<const VertexId> vertices,
                                 BlockId block, size_t count, const Monitor& monitor = {});

}  // namespace transartm
