#pragma once

#include <vector>

#include "transartm/regularizer.h"

namespace transartm {

inline constexpr size_t kNoFamily = static_cast<size_t>(-1);

// The term n_v q_vt, where q_vt is the distribution over topics of the counts of the other rows of
// v's family. A row's own counts are left out, as they would only confirm their own noise. The
// block's p(t) joins them with a tenth of the weight n_v, and so serves a row without relatives.
// `families` has, for every row of Phi, a number below `num_families` or kNoFamily.
PhiRegularizer::Term TopicsOfRelatives(const PhiContext& context, std::vector<size_t> families,
                                       size_t num_families);

}  // namespace transartm
