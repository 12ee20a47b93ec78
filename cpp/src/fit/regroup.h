#pragma once

#include <span>
#include <vector>

#include "em/vertex_map.h"
#include "em/window.h"
#include "parallel/processor_pool.h"
#include "transartm/options.h"

namespace transartm {

// The largest set of topics that the regularizers do not tell apart. It may be empty.
std::vector<bool> MovableTopics(const ModelOptions& options, const Layout& layout);

// EM often ends with one theme in two topics and two themes in one, and no small step leads out of
// that. This finds such cases in a sample of containers, merges the first and splits the second.
//
// Both are judged alike. A division of some vertices into two sides is worth a topic as far as
// the edges of one container fall on the same side.
class Regrouper {
 public:
  // A topic's part in one occurrence of a vertex.
  struct Share {
    uint32_t container;
    uint32_t edge;
    uint32_t row;
    float weight;
  };

  Regrouper(size_t topics, const VertexMap& vertices) : vertices_(vertices), shares_(topics) {}

  // Takes the windows that have posteriors.
  void Add(const Window& window);
  // Changes `counts`, which has the model's counters. Only `movable` topics are freed.
  // Returns their number.
  size_t Regroup(Matrix& counts, const std::vector<bool>& movable, uint64_t seed,
                 ProcessorPool& pool) const;

 private:
  const VertexMap& vertices_;
  std::vector<std::vector<Share>> shares_;  // by topic, in input order
  uint32_t num_containers_ = 0;
  uint32_t num_edges_ = 0;
};

}  // namespace transartm
