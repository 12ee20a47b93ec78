#pragma once

#include <memory>

#include "transartm/options.h"
#include "transartm/regularizer.h"
#include "transartm/score.h"

// Regularizers and scores on their way into and out of a model file. Those that the library cannot
// build again are marked, and come back as stand-ins.

namespace transartm {

Spec StoredSpec(const Regularizer& regularizer);
Spec StoredSpec(const Score& score);
std::shared_ptr<Regularizer> StoredRegularizer(const Spec& spec);
std::shared_ptr<Score> StoredScore(const Spec& spec);

// Throws Error if there is a stand-in.
void RequireNoneMissing(const ModelOptions& options);

}  // namespace transartm
