#pragma once

#include <functional>

#include "em/training.h"
#include "transartm/evaluation.h"
#include "transartm/streams.h"

// The parts of MasterModel::PartialFit.

namespace transartm {

// Throws InvalidArgument for a bad setting.
void Check(const PartialFitOptions& options);

// `state` is null before the first fit.
size_t PassesOf(const PartialFitOptions& options, const ModelState* state);

// The options under which containers are explained together with their past, if there is one.
ModelOptions WithPast(ModelOptions options, const ThetaTracker* past);

// Updates Phi after each batch, or once with `at_once`. Calls `after_update` when the store holds a
// whole update that is not the last. Returns what the E-step saw of the data before learning it.
Evaluation RunPartialFit(const Training& training, const PartialFitOptions& options, bool at_once,
                         const std::function<void()>& after_update);

// Keeps a history short: once it is long, every other row of its older half goes. Returns whether
// any did.
bool Thin(History& history);

}  // namespace transartm
