#pragma once

#include "transartm/collection.h"
#include "transartm/model_state.h"
#include "transartm/monitor.h"
#include "transartm/options.h"

namespace transartm {

// Whether its ids are merely 0, 1, 2 and so on. It must have a container.
bool IsNumberedByPosition(const Collection& data);

// For data that is added to earlier containers by id, one of which is "0".
void WarnIfNumberedAgain(const Collection& data, const Monitor& monitor);

// Checks the regularizers that name training containers against the data of a fit, and notes in
// the layout's metadata which collection each was first used with. Throws InvalidArgument if none
// of a new regularizer's containers is there, or if its ids would match those of another
// collection only because both are numbered by position.
void MatchTrainingContainers(const ModelOptions& options, const Collection& data, Layout& layout);

}  // namespace transartm
