#pragma once

#include "em/vertex_map.h"
#include "em/window.h"
#include "transartm/evaluation.h"

namespace transartm {

Evaluation EmptyEvaluation(const Vocabulary& vocabulary, size_t topics);

// Adds a window's likelihood and theta. The sums do not depend on where windows are cut.
void Tally(const Window& window, const Vocabulary& vocabulary, const VertexMap& vertices,
           Evaluation& evaluation);

}  // namespace transartm
