#include "em/container_terms.h"

#include <algorithm>
#include <cmath>

namespace transartm {
namespace {

constexpr size_t kRun = Matrix::kRowMultiple;

float MaskedSize(const float* values, const float* mask, size_t stride) {
  float sums[kRun] = {};
  for (size_t t = 0; t < stride; t += kRun) {
    for (size_t j = 0; j < kRun; ++j) sums[j] += std::abs(values[t + j]) * mask[t + j];
  }
  for (size_t j = 1; j < kRun; ++j) sums[0] += sums[j];
  return sums[0];
}

}  // namespace

ContainerTerms::ContainerTerms(const ModelOptions& options, const ModelState& model,
                               const Batch& batch, const Vocabulary& vocabulary)
    : topics_(model.num_topics()), prior_(model.theta_prior) {
  prior_.resize(Matrix::StrideFor(topics_));
  for (const auto& regularizer : options.regularizers) {
    if (dynamic_cast<const PhiRegularizer*>(regularizer.get())) continue;
    const std::span<const float> mask = masks_.emplace_back(
        model.layout->TopicMask(regularizer->options().scope, regularizer->name()));
    const BatchContext context{model, batch, vocabulary, mask};
    const double coefficient = regularizer->Coefficient(model.num_updates);
    if (coefficient == 0) continue;
    if (const auto* theta = dynamic_cast<const ThetaRegularizer*>(regularizer.get())) {
      (theta->constant() ? constant_ : varying_)
          .push_back({theta->Prepare(context), mask.data(), static_cast<float>(coefficient),
                      theta->relative()});
    } else {
      edge_terms_.push_back(
          dynamic_cast<const EdgeRegularizer&>(*regularizer).Prepare(context, coefficient));
    }
  }
}

void ContainerTerms::Constant(size_t container, float mass, float* scratch, float* addend) const {
  std::copy(prior_.begin(), prior_.end(), addend);
  for (const Scaled& scaled : constant_) Add(scaled, {container}, mass, scratch, addend);
}

void ContainerTerms::AddVarying(const ContainerState& state, float mass, float* scratch,
                                float* addend) const {
  for (const Scaled& scaled : varying_) Add(scaled, state, mass, scratch, addend);
}

void ContainerTerms::Reshape(const ContainerState& state, EdgePosteriors posteriors) const {
  for (const EdgeRegularizer::Term& term : edge_terms_) term(state, posteriors);
}

void ContainerTerms::Add(const Scaled& scaled, const ContainerState& state, float mass,
                         float* scratch, float* addend) const {
  scaled.term(state, {scratch, topics_});
  std::fill(scratch + topics_, scratch + prior_.size(), 0.f);
  float scale = scaled.coefficient;
  if (scaled.relative) {
    const float size = MaskedSize(scratch, scaled.mask, prior_.size());
    scale *= size > 1e-18f ? mass / size : 0;
  }
  for (size_t t = 0; t < topics_; ++t) addend[t] += scale * scaled.mask[t] * scratch[t];
}

}  // namespace transartm
