#include "base/settings.h"
#include "regularizers/sliding_sum.h"
#include "simd/kernels.h"
#include "transartm/regularizers/sequence.h"

namespace transartm {
namespace {

using Sequence = SequenceRegularizer::Sequence;

// In the order of SmoothSequence::Form.
std::vector<std::string> FormNames() {
  return {"neighbours", "bigartm_average", "bigartm_product"};
}

void FollowNeighbours(const Sequence& sequence, const Matrix& old, size_t reach) {
  const size_t topics = old.columns();
  const auto dot = simd::ActiveKernels().matrix.dot;
  const float* mask = sequence.topic_mask.data();
  const float strength = sequence.coefficient;
  Matrix scratch(2, topics);
  float *inverse_theta = scratch.data(0), *pulled = scratch.data(1);
  for (size_t t = 0; t < topics; ++t)
    inverse_theta[t] = sequence.theta[t] > 0 ? 1 / sequence.theta[t] : 0;

  SlidingSum window(old, sequence.weights);
  for (size_t i = 0; i < old.rows(); ++i) {
    window.MoveTo(i, reach, reach + 1);
    const double own_weight = sequence.weights[i], others_weight = window.weight() - own_weight;
    if (others_weight <= 1e-9 * own_weight) continue;
    const float* own = old.data(i);
    const double* sums = window.sums().data();
    const double scale = strength / others_weight;
    for (size_t t = 0; t < topics; ++t) {
      const auto local = static_cast<float>((sums[t] - own_weight * own[t]) * scale);
      pulled[t] = own[t] * (1 - strength + std::max(local, 0.f) * inverse_theta[t]);
    }
    const float total = dot(pulled, mask, old.stride());
    if (total < kSmallestProbability) continue;
    const float rescale = dot(own, mask, old.stride()) / total;
    float* out = sequence.posteriors[i];
    for (size_t t = 0; t < topics; ++t)
      out[t] = mask[t] * rescale * pulled[t] + (1 - mask[t]) * own[t];
  }
}

void AddWindowSums(const Sequence& sequence, const Matrix& old, size_t reach) {
  const std::vector<float> ones(old.rows(), 1);
  SlidingSum window(old, ones);
  for (size_t i = 0; i < old.rows(); ++i) {
    window.MoveTo(i, reach, reach);
    for (size_t t = 0; t < old.columns(); ++t) {
      const auto sum = static_cast<float>(std::max(window.sums()[t], 0.0));
      sequence.posteriors[i][t] += sequence.topic_mask[t] * sequence.coefficient * sum;
    }
  }
}

void MultiplyByAdjacent(const Sequence& sequence, const Matrix& old) {
  for (size_t i = 0; i < old.rows(); ++i) {
    for (size_t t = 0; t < old.columns(); ++t) {
      if (sequence.topic_mask[t] == 0) continue;
      if (i > 0) sequence.posteriors[i][t] *= old[i - 1][t];
      if (i + 1 < old.rows()) sequence.posteriors[i][t] *= old[i + 1][t];
    }
  }
}

}  // namespace

SmoothSequence::SmoothSequence(RegularizerOptions options, size_t window, Form form)
    : SequenceRegularizer(kKind, std::move(options), form != Form::kNeighbours),
      window_(window),
      form_(form) {
  RequireRange(name() + ": window", static_cast<double>(window), 2, 1e9);
}

SmoothSequence::SmoothSequence(const Parameters& parameters)
    : SmoothSequence(RegularizerOptions::From(parameters),
                     parameters.Count("window", kDefaultWindow),
                     static_cast<Form>(IndexOfName(
                         kKind, "form", parameters.String("form", FormNames()[0]), FormNames()))) {}

void SmoothSequence::Describe(Parameters& parameters) const {
  parameters.Set("window", static_cast<double>(window_));
  parameters.Set("form", FormNames()[static_cast<size_t>(form_)]);
}

void SmoothSequence::Reshape(const Sequence& sequence) const {
  const Matrix old = CopyOfRows(sequence.posteriors, sequence.theta.size());
  switch (form_) {
    case Form::kNeighbours:
      return FollowNeighbours(sequence, old, window_ / 2);
    case Form::kBigartmAverage:
      return AddWindowSums(sequence, old, window_ / 2);
    case Form::kBigartmProduct:
      return MultiplyByAdjacent(sequence, old);
  }
}

}  // namespace transartm
