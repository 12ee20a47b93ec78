#include "model/inference_with_past.h"

#include <algorithm>
#include <numeric>

#include "em/learning.h"

namespace transartm {

PastCounts::PastCounts(Recall recall, Matrix* latest)
    : ThetaRegularizer("past_counts", {.tau = {1}}), recall_(std::move(recall)), latest_(latest) {}

ThetaRegularizer::Term PastCounts::Prepare(const BatchContext& context) const {
  return [past = std::make_shared<const Matrix>(recall_(context)), latest = latest_](
             const ContainerState& state, std::span<float> out) {
    std::ranges::copy((*past)[state.container], out.begin());
    if (latest) std::ranges::copy(state.counts, latest->data(state.container));
  };
}

void ThetaFromCounts(const ModelState& model, std::span<const float> counts,
                     std::span<float> theta) {
  for (size_t t = 0; t < theta.size(); ++t) {
    theta[t] = counts[t] + (model.theta_prior.empty() ? 0 : model.theta_prior[t]);
  }
  const double total = std::accumulate(theta.begin(), theta.end(), 0.0);
  for (float& share : theta) {
    share = static_cast<float>(total > 0 ? share / total : 1 / static_cast<double>(theta.size()));
  }
}

// Hands the E-step whichever batch was put there last.
struct InferenceWithPast::Slot : BatchSource {
  std::shared_ptr<const Batch> Load(size_t) const override { return batch; }
  bool in_memory() const override { return true; }

  std::shared_ptr<const Batch> batch;
};

InferenceWithPast::InferenceWithPast(const ModelOptions& options,
                                     std::shared_ptr<const ModelState> state,
                                     const Collection& data, ProcessorPool& pool)
    : state_(std::move(state)),
      options_(WithoutTrainingKnowledge(options).value_or(options)),
      slot_(std::make_shared<Slot>()),
      view_(data.shared_vocabulary(), data.statistics(), slot_, {}, data.ordered()),
      e_step_(options_, *state_->layout, view_, pool) {
  options_.regularizers.push_back(
      std::make_shared<PastCounts>([this](const BatchContext&) { return *past_; }, &counts_));
}

InferenceWithPast::Result InferenceWithPast::Run(size_t index, std::shared_ptr<const Batch> batch,
                                                 const Matrix& past) {
  Matrix theta(past.rows(), past.columns());
  counts_ = Matrix(past.rows(), past.columns());
  past_ = &past;
  slot_->batch = std::move(batch);
  const auto collect = [&](const Window& window) {
    for (size_t d = window.first; d < window.last; ++d) {
      for (size_t t = 0; t < past.columns(); ++t) counts_[d][t] += past[d][t];
      if (window.known[d - window.first]) {
        std::ranges::copy(window.theta[d - window.first], theta.data(d));
      } else {
        ThetaFromCounts(*state_, counts_[d], theta[d]);
      }
    }
  };
  e_step_.Run(*state_, {.parts = WholeBatches(index, index + 1), .on_window = collect});
  return {std::move(theta), std::move(counts_)};
}

}  // namespace transartm
