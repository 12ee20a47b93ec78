#pragma once

#include <vector>

#include "transartm/model_state.h"

namespace transartm {

struct RankedVertex {
  VertexId vertex;  // in the model's vocabulary
  float probability;
  float lift;  // p(v|t) / p(v)
};

// For each topic, its best `count` vertices of a block by
//   relevance * ln p(v|t) + (1 - relevance) * ln lift     (Sievert and Shirley, LDAvis, 2014),
// so 1 ranks by probability and 0 by lift. Vertices of probability 0 are left out, and a dead topic
// gets an empty list.
std::vector<std::vector<RankedVertex>> TopVertices(const ModelState& model, BlockId block,
                                                   size_t count, double relevance = 1);

}  // namespace transartm
