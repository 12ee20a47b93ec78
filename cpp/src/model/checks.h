#pragma once

#include "transartm/collection.h"
#include "transartm/evaluation.h"
#include "transartm/model_state.h"
#include "transartm/monitor.h"
#include "transartm/options.h"

// What a model refuses, with InvalidArgument, and what it warns of.

namespace transartm {

// Checks what can be checked without data, and fills in the topic names and the default score.
ModelOptions Completed(ModelOptions options);
// Every topic, modality and type that the options name must be the layout's.
void CheckNames(const ModelOptions& options, const Layout& layout);
// Every modality weight must have transactions to act on.
void CheckModalityWeights(const ModelOptions& options, const Layout& layout);
// A regularizer that follows the order of transactions needs a collection that has kept it.
void CheckOrder(const ModelOptions& options, const Collection& data);

// Says why none of the data's vertices is known.
std::string NothingKnown(const Layout& layout, const Collection& data);
void WarnAfterFit(const ModelState& state, const Evaluation& evaluation, const Monitor& monitor);
void WarnOfEmptiedContainers(const Evaluation& evaluation, const Monitor& monitor);

}  // namespace transartm
