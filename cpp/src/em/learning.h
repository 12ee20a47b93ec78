#pragma once

#include <optional>

#include "em/training.h"

namespace transartm {

// The options for containers that may be new: without the regularizers that hold knowledge of
// training containers. Empty if there are none to leave out.
std::optional<ModelOptions> WithoutTrainingKnowledge(const ModelOptions& options);

// Lets regularizers learn their parameters from Theta of some batches, and publishes them. Every
// estimator calls it between updates. It costs nothing unless a regularizer learns.
void LearnFromTheta(const Training& training, size_t first_batch, size_t last_batch, double decay);

inline void LearnFromTheta(const Training& training) {
  LearnFromTheta(training, 0, training.data.num_batches(), 0);
}

}  // namespace transartm
