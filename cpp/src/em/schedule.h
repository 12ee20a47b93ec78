#pragma once

#include <functional>
#include <vector>

#include "em/e_step.h"
#include "em/m_step.h"
#include "em/training.h"

namespace transartm {

// The order of EM's steps. Each takes the counters of some batches into one update of Phi.
struct Schedule {
  struct Step {
    size_t first_batch;
    size_t last_batch;
    Blend blend;
  };

  size_t num_steps = 0;
  std::function<Step(size_t)> step;
  bool asynchronous = false;
  std::vector<double> batch_weights;
  // If set, it runs each step's E-step, and may add to the request and to the counters.
  std::function<Evaluation(size_t step, EStep&, const ModelState&, EStepRequest)> run_e_step;
  // If set, it follows each step's update of Phi, on any thread.
  std::function<void(size_t step)> after_update;
};

// Each throws InvalidArgument for bad options.
Schedule OfflineSchedule(const OfflineOptions& options, size_t num_batches);
Schedule OnlineSchedule(const OnlineOptions& options, size_t num_batches, uint64_t updates_so_far);

// Returns what the E-step saw in the last pass over the data.
Evaluation RunSchedule(const Training& training, const Schedule& schedule);

}  // namespace transartm
