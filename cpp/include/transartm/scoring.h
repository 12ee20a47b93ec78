#pragma once

#include <memory>
#include <span>

#include "transartm/model.h"
#include "transartm/score.h"

namespace transartm {

// The values of `scores` for the model's current Phi on `data`, named as in the history. If a score
// reads the evaluation, they end with "unknown_containers" and "emptied_containers". For `held_out`
// see MasterModel::Evaluate.
NamedValues MeasureScores(const MasterModel& model, const Collection& data,
                          std::span<const std::shared_ptr<const Score>> scores,
                          bool held_out = false, const Monitor& monitor = {});

// What Score::Measure needs of a model and a collection. The arguments must outlive it.
ScoredCollection ScoredWith(const MasterModel& model, const Collection& data,
                            const Monitor& monitor);

}  // namespace transartm
