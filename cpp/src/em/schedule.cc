#include "em/schedule.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/settings.h"
#include "em/e_step.h"
#include "em/learning.h"
#include "transartm/limits.h"

namespace transartm {
namespace {

const std::vector<double>& Checked(const std::vector<double>& batch_weights, size_t num_batches) {
  if (!batch_weights.empty() && batch_weights.size() != num_batches) {
    throw InvalidArgument("batch_weights has " + std::to_string(batch_weights.size()) +
                          " values for " + std::to_string(num_batches) + " batches");
  }
  for (const double weight : batch_weights)
    RequireRange("batch_weights", weight, 0, kMaxTypeWeight);
  return batch_weights;
}

std::vector<OnlineUpdate> DecayingUpdates(const OnlineOptions& options, size_t num_batches,
                                          uint64_t updates_so_far) {
  RequireRange("tau0", options.tau0, 0, 1e15);
  RequireRange("kappa", options.kappa, 0, 1);
  RequireRange("update_every", static_cast<double>(options.update_every), 1, 1e15);
  std::vector<OnlineUpdate> updates;
  for (size_t end = 0; end < num_batches;) {
    end = std::min(num_batches, end + options.update_every);
    const double rho =
        std::pow(options.tau0 + static_cast<double>(++updates_so_far), -options.kappa);
    updates.push_back({end, 1 - rho, rho});
  }
  return updates;
}

// What the E-step needs of a state. Without the counts, an update can reuse their memory.
ModelState WithoutCounts(ModelState state) {
  state.counts = nullptr;
  return state;
}

}  // namespace

Schedule OfflineSchedule(const OfflineOptions& options, size_t num_batches) {
  RequireRange("decay", options.decay, 0, 1);
  const Schedule::Step step{0, num_batches, {.decay = options.decay}};
  return {options.num_collection_passes, [=](size_t) { return step; }, false,
          Checked(options.batch_weights, num_batches)};
}

Schedule OnlineSchedule(const OnlineOptions& options, size_t num_batches, uint64_t updates_so_far) {
  const std::vector<OnlineUpdate> updates =
      options.updates.empty() ? DecayingUpdates(options, num_batches, updates_so_far)
                              : options.updates;
  std::vector<Schedule::Step> steps;
  size_t first = 0;
  for (const auto& [end, decay, weight] : updates) {
    RequireRange("updates: decay", decay, 0, 1);
    RequireRange("updates: weight", weight, 0, kMaxTypeWeight);
    RequireRange("updates: end_batch", static_cast<double>(end), static_cast<double>(first + 1),
                 static_cast<double>(num_batches));
    steps.push_back({std::exchange(first, end), end, {decay, weight, true}});
  }
  if (first != num_batches) {
    throw InvalidArgument("updates must end with the last of the " + std::to_string(num_batches) +
                          " batches, not after " + std::to_string(first));
  }
  return {steps.size(), [=](size_t i) { return steps[i]; }, options.asynchronous,
          Checked(options.batch_weights, num_batches)};
}

Evaluation RunSchedule(const Training& training, const Schedule& schedule) {
  StateStore& store = training.store;
  EStep e_step(training.options, *store.state()->layout, training.data, training.pool);
  MStep m_step(training.options, store, training.pool);

  Bookmark start = training.checkpoints.TakeStart();
  ModelState current = WithoutCounts(*store.state());
  if (start.matrices.contains("lagging_phi")) {
    current.phi = std::move(start.matrices.at("lagging_phi"));
    current.topic_mass = start.matrices.at("lagging_mass");
    --current.num_updates;
  }
  Evaluation last_pass;
  size_t batches_done = 0, batches_in_all = 0;
  for (size_t i = start.step; i < schedule.num_steps; ++i) {
    batches_in_all += schedule.step(i).last_batch - schedule.step(i).first_batch;
  }

  std::unique_ptr<ProcessorPool::Job> updating;
  for (size_t i = start.step; i < schedule.num_steps; ++i) {
    const Schedule::Step step = schedule.step(i);
    std::shared_ptr<Matrix> counters = m_step.ZeroCounters();
    const EStepRequest request{
        .parts = WholeBatches(step.first_batch, step.last_batch),
        .counters = counters.get(),
        .batch_weights = schedule.batch_weights,
        .on_batch = [&](size_t) {
          training.monitor.Report({"batches", ++batches_done, batches_in_all});
        }};
    Evaluation evaluation = schedule.run_e_step ? schedule.run_e_step(i, e_step, current, request)
                                                : e_step.Run(current, request);
    if (step.first_batch == 0 || i == start.step) {
      last_pass = evaluation;
    } else {
      last_pass += evaluation;
    }
    auto update = [&m_step, &schedule, i, counters = std::move(counters),
                   evaluation = std::move(evaluation), blend = step.blend,
                   inferred_with = current.num_updates](size_t, size_t) mutable {
      m_step.Update(std::move(counters), blend);
      m_step.Record(evaluation, inferred_with);
      if (schedule.after_update) schedule.after_update(i);
    };

    if (schedule.asynchronous) {
      if (updating) std::exchange(updating, nullptr)->Wait();
      // The model has had i updates, and this step used the Phi before the last of them.
      if (i > start.step && training.checkpoints.Due()) {
        training.checkpoints.Save(
            {i, {{"lagging_phi", current.phi}, {"lagging_mass", current.topic_mass}}});
      }
      LearnFromTheta(training, step.first_batch, step.last_batch, step.blend.decay);
      current = WithoutCounts(*store.state());
      updating = training.pool.Start(1, std::move(update));
    } else {
      training.pool.Run(1, std::move(update));
      LearnFromTheta(training, step.first_batch, step.last_batch, step.blend.decay);
      current = WithoutCounts(*store.state());
      if (training.checkpoints.Due()) training.checkpoints.Save({i + 1});
    }
  }
  if (updating) updating->Wait();
  return last_pass;
}

}  // namespace transartm
