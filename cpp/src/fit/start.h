#pragma once

#include <span>

#include "em/e_step.h"
#include "em/m_step.h"
#include "em/training.h"
#include "fit/priors.h"

namespace transartm {

// The counters that a fit starts from: each vertex's weight spread over the topics as the model's
// random Phi spreads it, and in each topic one container from `candidates`.
std::shared_ptr<Matrix> StartingCounters(const Training& training, const DataScale& scale,
                                         std::span<const BatchPart> candidates, EStep& e_step,
                                         MStep& m_step);

}  // namespace transartm
