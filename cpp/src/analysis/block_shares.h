#pragma once

#include <vector>

#include "transartm/model_state.h"
#include "transartm/monitor.h"

namespace transartm {

// Throws InvalidArgument if the model has no such block.
RowRange RowsOf(const ModelState& model, BlockId block);

// p(v) for the rows of a block. Without counts, every topic weighs the same.
std::vector<float> BlockShares(const ModelState& model, BlockId block, const Monitor& monitor);

}  // namespace transartm
