// The members of MasterModel that apply it to data.

#include <algorithm>
#include <limits>

#include "em/e_step.h"
#include "em/learning.h"
#include "model/checks.h"
#include "model/layouts.h"
#include "model/model_impl.h"
#include "transartm/segments.h"

namespace transartm {
namespace {

struct Pass {
  Evaluation evaluation;
  bool any_known;
};

Pass RunOnce(const ModelOptions& options, const ModelState& state, const Collection& data,
             EStepRequest request, const Monitor& monitor) {
  CheckOrder(options, data);
  // Starting a thread takes longer than a few small containers.
  constexpr size_t kSmallJob = 200'000;
  const bool is_small = data.num_edges() * state.num_topics() < kSmallJob;
  ProcessorPool pool(is_small ? 1 : options.num_threads, monitor);
  const auto trimmed = request.counters ? std::nullopt : WithoutTrainingKnowledge(options);
  EStep e_step(trimmed ? *trimmed : options, *state.layout, data, pool);
  request.parts = WholeBatches(0, data.num_batches());
  request.on_batch = [&](size_t index) {
    monitor.Report({"batches", index + 1, data.num_batches()});
  };
  return {e_step.Run(state, request), e_step.vertices().any_known()};
}

// Changes nothing. Its presence makes the E-step keep p_tdx.
class KeepPosteriors : public EdgeRegularizer {
 public:
  KeepPosteriors() : EdgeRegularizer("keep_posteriors", {.tau = {1}}) {}

  Term Prepare(const BatchContext&, double) const override {
    return [](const ContainerState&, EdgePosteriors) {};
  }
};

void WarnAfterInference(const Pass& pass, const Layout& layout, const Collection& data,
                        const Monitor& monitor) {
  if (!pass.any_known && data.num_containers() > 0) {
    monitor.Warn("every theta is uniform: " + NothingKnown(layout, data));
  }
  WarnOfEmptiedContainers(pass.evaluation, monitor);
}

}  // namespace

Matrix MasterModel::ProcessBatch(const Collection& data, const Monitor& monitor) const {
  ModelState plain = WithAllSeen(*state());
  plain.theta_prior.clear();
  Matrix counters(plain.phi->rows(), plain.num_topics());
  if (!RunOnce(*options(), plain, data, {.counters = &counters}, monitor).any_known) {
    monitor.Warn(NothingKnown(*plain.layout, data));
  }
  return counters;
}

Theta MasterModel::Transform(const Collection& data, const Monitor& monitor) const {
  const auto current = state();
  Theta theta{.values = Matrix(data.num_containers(), current->num_topics())};
  const auto collect = [&](const Window& window) {
    std::copy_n(window.theta.data(), (window.last - window.first) * window.theta.stride(),
                theta.values.data(theta.container_ids.size()));
    for (size_t d = window.first; d < window.last; ++d) {
      theta.container_ids.push_back(window.batch->container_ids[d]);
    }
  };
  const Pass pass =
      RunOnce(*options(), *current, data, {.on_window = collect, .theta_only = true}, monitor);
  WarnAfterInference(pass, *current->layout, data, monitor);
  return theta;
}

Matrix TransactionTopics(const MasterModel& model, const Collection& data, const Monitor& monitor) {
  const std::shared_ptr<const ModelState> state = model.state();
  ModelOptions options = *model.options();
  options.regularizers.push_back(std::make_shared<KeepPosteriors>());
  Matrix posteriors(data.num_edges(), state->num_topics());
  size_t done = 0;
  const auto collect = [&](const Window& window) {
    const size_t count = window.last_edge() - window.first_edge();
    std::copy_n(window.posteriors.data(), count * posteriors.stride(), posteriors.data(done));
    done += count;
  };
  const Pass pass = RunOnce(options, *state, data, {.on_window = collect}, monitor);
  WarnAfterInference(pass, *state->layout, data, monitor);
  return posteriors;
}

Evaluation MasterModel::Evaluate(const Collection& data, bool held_out,
                                 const Monitor& monitor) const {
  const auto current = state();
  Pass pass = RunOnce(*options(), *current, data, {.held_out = held_out}, monitor);
  if (!pass.any_known) throw InvalidArgument(NothingKnown(*current->layout, data));
  if (pass.evaluation.Total().known_weight == 0) {
    throw InvalidArgument("there is no transaction to score: each has a vertex that the model " +
                          std::string("does not know, or a weight of 0"));
  }
  if (pass.evaluation.Total().Perplexity() == std::numeric_limits<double>::max()) {
    monitor.Warn(
        "these transactions are so long that their perplexity is past the largest float; "
        "use the score perplexity.log");
  }
  return std::move(pass.evaluation);
}

double MasterModel::Perplexity(const Collection& data, bool held_out,
                               const Monitor& monitor) const {
  return Evaluate(data, held_out, monitor).Total().Perplexity();
}

}  // namespace transartm
