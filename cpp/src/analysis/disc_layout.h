#pragma once

#include <span>
#include <vector>

#include "transartm/overview.h"

namespace transartm {

// Discs with areas in proportion to the positive `sizes`, as TopicMap describes them.
// `similarity` is square, with values from 0 to 1.
std::vector<TopicMap::Disc> LayOutDiscs(const Matrix& similarity, std::span<const double> sizes,
                                        const Monitor& monitor);

}  // namespace transartm
