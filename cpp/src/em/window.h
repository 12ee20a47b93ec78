#pragma once

#include <memory>
#include <vector>

#include "transartm/batch.h"
#include "transartm/matrix.h"

namespace transartm {

// The inferred containers [first, last) of a batch, on their way into the counters and scores.
struct Window {
  std::shared_ptr<const Batch> batch;
  // The weights under which the likelihood is reported, for the whole batch.
  std::shared_ptr<const std::vector<float>> scored_weights;
  size_t first = 0;
  size_t last = 0;

  // By container, from `first`.
  Matrix theta;
  std::vector<uint8_t> known;
  // By edge, from first_edge(): see ContainerOutput.
  std::vector<float> log_p;
  std::vector<float> ratios;
  std::vector<int32_t> shifts;
  Matrix posteriors;
  bool has_posteriors = false;

  size_t first_edge() const { return batch->container_offsets[first]; }
  size_t last_edge() const { return batch->container_offsets[last]; }
};

}  // namespace transartm
