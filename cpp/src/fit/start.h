#pragma once

#include <memory>

#include "em/e_step.h"
#include "em/m_step.h"
#include "em/training.h"
#include "fit/priors.h"

namespace transartm {

// The counters that a fit starts from: each vertex's weight spread over the topics as the model's
// random Phi spreads it, and in each topic one random container from a sample of at least
// `sample_edges`.
std::shared_ptr<Matrix> StartingCounters(const Training& training, const DataScale& scale,
                                         size_t sample_edges, EStep& e_step, MStep& m_step);

}  // namespace transartm
