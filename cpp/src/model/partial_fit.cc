#include "model/partial_fit.h"

#include <cmath>

#include "base/settings.h"
#include "em/learning.h"
#include "em/m_step.h"
#include "fit/has_regularizer.h"
#include "fit/priors.h"
#include "model/inference_with_past.h"
#include "model/reshaping.h"
#include "transartm/limits.h"

namespace transartm {
namespace {

constexpr size_t kMostHistoryRows = 1000;
constexpr size_t kPassesAfterFit = 12;

}  // namespace

void Check(const PartialFitOptions& options) {
  RequireRange("decay", options.decay, 0, 1);
  RequireRange("passes", static_cast<double>(options.passes.value_or(1)), 1, 1000);
  RequireRange("max_vertices", static_cast<double>(options.max_vertices.value_or(1)), 1,
               kMaxVertices);
  RequireRange("min_gain", options.min_gain, 0, 1e30);
  if (options.min_gain > 0 && options.new_topics.empty()) {
    throw InvalidArgument("min_gain chooses among new_topics, and there are none");
  }
}

size_t PassesOf(const PartialFitOptions& options, const ModelState* state) {
  const bool has_priors = state && !(state->theta_prior.empty() && state->phi_prior.empty());
  return options.passes.value_or(has_priors ? kPassesAfterFit : 1);
}

ModelOptions WithPast(ModelOptions options, const ThetaTracker* past) {
  if (!past) return options;
  options.regularizers.push_back(std::make_shared<PastCounts>([past](const BatchContext& context) {
    return past->Counts(context.model, context.batch.container_ids);
  }));
  return options;
}

Evaluation RunPartialFit(const Training& training, const PartialFitOptions& options, bool at_once,
                         const std::function<void()>& after_update) {
  StateStore& store = training.store;
  const std::shared_ptr<const Layout> layout = store.state()->layout;
  EStep e_step(training.options, *layout, training.data, training.pool);
  MStep m_step(training.options, store, training.pool);
  const size_t passes = PassesOf(options, store.state().get());
  const size_t num_batches = training.data.num_batches();
  const size_t step = at_once ? num_batches : 1;
  const Blend blend{.decay = std::pow(options.decay, static_cast<double>(step))};
  // Such passes would ignore a regularizer of p_tdx.
  const LeftOut left_out{
      Has<EdgeRegularizer>(training.options) ? 0 : training.options.num_document_passes,
      DataScale(*layout, e_step.vertices(), training.data).own_share};

  Evaluation whole;
  size_t batches_done = 0;
  for (size_t first = 0; first < num_batches; first += step) {
    // Every pass adds its counters to these, and changes only the Phi that the next one uses.
    ModelState before = *store.state();
    Evaluation evaluation;
    for (size_t pass = 0; pass < passes; ++pass) {
      before.phi = store.state()->phi;
      store.Publish(before);
      std::shared_ptr<Matrix> counters = m_step.ZeroCounters();
      Evaluation seen = e_step.Run(
          before, {.parts = WholeBatches(first, first + step),
                   .counters = counters.get(),
                   .left_out = pass == 0 ? LeftOut() : left_out,
                   .on_batch = [&](size_t) {
                     training.monitor.Report({"batches", ++batches_done, num_batches * passes});
                   }});
      if (pass == 0) evaluation = std::move(seen);
      training.pool.Run(1, [&](size_t, size_t) { m_step.Update(std::move(counters), blend); });
    }
    training.pool.Run(1, [&](size_t, size_t) { m_step.Record(evaluation, before.num_updates); });
    LearnFromTheta(training, first, first + step, blend.decay);
    if (first == 0) {
      whole = std::move(evaluation);
    } else {
      whole += evaluation;
    }
    if (first + step < num_batches) after_update();
  }
  if (options.max_vertices) {
    store.Publish(
        WithVertexCap(*store.state(), *options.max_vertices, training.data, training.pool));
  }
  return whole;
}

bool Thin(History& history) {
  const size_t size = history.size();
  while (history.size() > kMostHistoryRows) {
    History kept;
    for (size_t i = 0; i < history.size(); ++i) {
      if (i % 2 == 0 || i >= history.size() - kMostHistoryRows / 2) {
        kept.push_back(std::move(history[i]));
      }
    }
    history = std::move(kept);
  }
  return history.size() < size;
}

}  // namespace transartm
