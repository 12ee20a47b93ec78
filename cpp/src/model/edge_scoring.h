#pragma once

#include "model/edge_likelihood.h"
#include "parallel/processor_pool.h"
#include "transartm/surprise.h"

namespace transartm {

// The work of Surprise, for a model that no other thread changes. `past` may be null.
Surprises ScoreEdges(const MasterModel& model, const Collection& data, PhiAdjustment adjustment,
                     const ThetaTracker* past, ProcessorPool& pool, const Monitor& monitor);

}  // namespace transartm
