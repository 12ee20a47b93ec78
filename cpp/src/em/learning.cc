#include "em/learning.h"

#include <algorithm>

#include "base/text.h"
#include "em/e_step.h"
#include "transartm/error.h"

namespace transartm {

std::optional<ModelOptions> WithoutTrainingKnowledge(const ModelOptions& options) {
  const auto knows_training = [](const std::shared_ptr<const Regularizer>& regularizer) {
    const auto* theta = dynamic_cast<const ThetaRegularizer*>(regularizer.get());
    return theta && theta->training_containers();
  };
  if (std::ranges::none_of(options.regularizers, knows_training)) return std::nullopt;
  ModelOptions trimmed = options;
  std::erase_if(trimmed.regularizers, knows_training);
  return trimmed;
}

void LearnFromTheta(const Training& training, size_t first_batch, size_t last_batch, double decay) {
  const std::shared_ptr<const ModelState> state = training.store.state();
  std::map<std::string, std::unique_ptr<ThetaLearner>> learners;
  for (const auto& regularizer : training.options.regularizers) {
    const auto* theta = dynamic_cast<const ThetaRegularizer*>(regularizer.get());
    std::unique_ptr<ThetaLearner> learner = theta ? theta->StartLearning(*state, decay) : nullptr;
    if (learner && !learners.emplace(theta->name(), std::move(learner)).second) {
      throw InvalidArgument("two regularizers that learn are named " + Quote(theta->name()) +
                            "; give one a name");
    }
  }
  if (learners.empty()) return;

  const auto show = [&](const Window& window) {
    for (size_t d = window.first; d < window.last; ++d) {
      for (const auto& [name, learner] : learners) {
        learner->Add(window.batch->container_ids[d], window.theta[d - window.first]);
      }
    }
  };
  const ModelOptions options =
      WithoutTrainingKnowledge(training.options).value_or(training.options);
  EStep(options, *state->layout, training.data, training.pool)
      .Run(*state,
           {.parts = WholeBatches(first_batch, last_batch), .on_window = show, .theta_only = true});

  ModelState next = *state;
  for (const auto& [name, learner] : learners) {
    if (auto learnt = learner->Finish()) next.learnt[name] = std::move(learnt);
  }
  training.store.Publish(std::move(next));
}

}  // namespace transartm
