#pragma once

#include <span>
#include <vector>

#include "em/vertex_map.h"
#include "em/window.h"

namespace transartm {

// Gathers Survey::interval_counts. The arguments must outlive it.
class IntervalCounter {
 public:
  IntervalCounter(const ModelState& model, const VertexMap& vertices, RowRange intervals);

  void Add(const Window& window);
  Matrix Finish() const;

 private:
  // Sets `shares_` in proportion to the topics of an edge, and returns their sum.
  double Explain(std::span<const VertexId> edge, std::span<const float> theta);

  const Matrix& phi_;
  const VertexMap& vertices_;
  const RowRange intervals_;
  std::vector<double> counts_;  // intervals x topics
  std::vector<double> shares_;
};

}  // namespace transartm
