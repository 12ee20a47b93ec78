#pragma once

#include <vector>

#include "data/batch_reader.h"

namespace transartm {

// Divides a collection into as many folds as are worth an update of a Phi of `num_rows`. Each is
// drawn from all over it, so that input sorted by class or date does no harm.
std::vector<std::vector<BatchPart>> Folds(const Collection& data, size_t num_rows);

// About `edges` edges from all over a collection; all of a small one.
std::vector<BatchPart> Sample(const Collection& data, size_t edges);

}  // namespace transartm
