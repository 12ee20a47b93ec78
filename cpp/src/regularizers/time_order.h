#pragma once

#include <string>
#include <vector>

#include "transartm/model_state.h"

namespace transartm {

// The rows of a block from the earliest to the latest: in `order` if that is not empty, and
// otherwise by the values of their names. Throws InvalidArgument, starting with `owner`, where
// neither settles it.
std::vector<VertexId> InTimeOrder(const Layout& layout, BlockId block,
                                  const std::vector<std::string>& order, const std::string& owner);

}  // namespace transartm
