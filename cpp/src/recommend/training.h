#pragma once

#include "recommend/fitted.h"

namespace transartm::recommend {

// Fits topics to a part of the ledger, chooses their power and learns the blends on the rest, and
// then lets the topics see everything.
Learnt Train(const Ledger& ledger, const RecommenderOptions& options, ProcessorPool& pool,
             const Monitor& monitor);

}  // namespace transartm::recommend
