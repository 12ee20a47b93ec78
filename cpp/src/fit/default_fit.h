#pragma once

#include "em/training.h"
#include "transartm/evaluation.h"

namespace transartm {

// The estimator behind MasterModel::Fit. Returns what its last pass saw of the data.
Evaluation RunDefaultFit(const Training& training, const FitOptions& options);

}  // namespace transartm
