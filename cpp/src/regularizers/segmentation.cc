#include "base/settings.h"
#include "regularizers/sliding_sum.h"
#include "simd/kernels.h"
#include "transartm/regularizers/sequence.h"

namespace transartm {
namespace {

template <typename Values>
size_t Argmax(const Values& values) {
  return std::ranges::max_element(values) - values.begin();
}

// How far the window's mean puts one topic ahead of another.
double Lead(const SlidingSum& window, size_t topic, size_t other) {
  return window.weight() > 1e-9 ? (window.sums()[topic] - window.sums()[other]) / window.weight()
                                : 0;
}

}  // namespace

Segmentation::Segmentation(RegularizerOptions options, size_t length,
                           std::optional<double> bigartm_threshold)
    : SequenceRegularizer(kKind, std::move(options), bigartm_threshold.has_value()),
      length_(length),
      bigartm_threshold_(bigartm_threshold) {
  RequireRange(name() + ": length", static_cast<double>(length), 1, 1e6);
  RequireRange(name() + ": bigartm_threshold", bigartm_threshold.value_or(0), 0, 1);
}

Segmentation::Segmentation(const Parameters& parameters)
    : Segmentation(RegularizerOptions::From(parameters), parameters.Count("length", kDefaultLength),
                   parameters.OptionalNumber("bigartm_threshold")) {}

void Segmentation::Describe(Parameters& parameters) const {
  parameters.Set("length", static_cast<double>(length_));
  if (bigartm_threshold_) parameters.Set("bigartm_threshold", *bigartm_threshold_);
}

void Segmentation::Reshape(const Sequence& sequence) const {
  bigartm_threshold_ ? FollowRunningTopic(sequence) : InferSegments(sequence);
}

// Forward-backward. With pi = theta within the scope and s the strength, a transaction is
// 1 - s * sum_scope p_u + s * p_t / pi_t times as likely in a segment of topic t as under theta.
void Segmentation::InferSegments(const Sequence& sequence) const {
  const size_t topics = sequence.theta.size(), count = sequence.posteriors.size();
  Matrix scratch(5, topics), predictions(count, topics);
  float *pi = scratch.data(0), *inverse_pi = scratch.data(1), *evidence = scratch.data(2),
        *message = scratch.data(3), *belief = scratch.data(4);
  const float* mask = sequence.topic_mask.data();
  const auto dot = [kernel = simd::ActiveKernels().matrix.dot, stride = scratch.stride()](
                       const float* a, const float* b) { return kernel(a, b, stride); };

  std::ranges::copy(sequence.theta, pi);
  const float scope_share = dot(pi, mask);
  if (scope_share == 0) return;
  for (size_t t = 0; t < topics; ++t) {
    pi[t] *= mask[t] / scope_share;
    inverse_pi[t] = pi[t] > 0 ? 1 / pi[t] : 0;
  }
  const auto strength_at = [&](size_t i) {
    return sequence.coefficient * std::min(sequence.weights[i], 1.f);
  };
  const auto weigh_evidence = [&](size_t i) {
    const float* p = sequence.posteriors[i];
    const float strength = strength_at(i), rest = std::max(1 - strength * dot(p, mask), 0.f);
    for (size_t t = 0; t < topics; ++t)
      evidence[t] = mask[t] * rest + strength * p[t] * inverse_pi[t];
    // An earlier regularizer may have moved everything to topics that theta lacks.
    if (dot(evidence, pi) < kSmallestProbability) std::copy_n(mask, topics, evidence);
  };
  const float change = 1 / static_cast<float>(length_), stay = 1 - change;

  std::copy_n(pi, topics, predictions.data(0));
  for (size_t i = 0; i + 1 < count; ++i) {
    weigh_evidence(i);
    const float* now = predictions.data(i);
    float* next = predictions.data(i + 1);
    const float scale = stay / dot(now, evidence);
    for (size_t t = 0; t < topics; ++t) next[t] = scale * now[t] * evidence[t] + change * pi[t];
  }

  std::fill_n(message, topics, 1.f);
  for (size_t i = count; i-- > 0;) {
    weigh_evidence(i);
    const float* predicted = predictions.data(i);
    for (size_t t = 0; t < topics; ++t) belief[t] = predicted[t] * message[t];
    const float strength = strength_at(i), total = dot(belief, evidence);
    const float free = dot(belief, mask) / total, bound = strength / total;
    float* p = sequence.posteriors[i];
    for (size_t t = 0; t < topics; ++t) {
      p[t] = p[t] * (1 - strength * mask[t]) * free + p[t] * inverse_pi[t] * belief[t] * bound;
      message[t] *= evidence[t];
    }
    const float scale = stay / dot(message, pi);
    for (size_t t = 0; t < topics; ++t) message[t] = scale * message[t] + change;
  }
}

void Segmentation::FollowRunningTopic(const Sequence& sequence) const {
  const Matrix old = CopyOfRows(sequence.posteriors, sequence.theta.size());
  std::vector<float> weights(old.rows(), 1);
  for (size_t i = 0; i < old.rows(); ++i) {
    for (size_t t = 0; t < old.columns(); ++t)
      weights[i] -= (1 - sequence.topic_mask[t]) * old[i][t];
  }
  SlidingSum before(old, weights), after(old, weights);
  size_t topic = Argmax(old[0]);
  for (size_t i = 0; i < old.rows(); ++i) {
    before.MoveTo(i, length_, 0);
    after.MoveTo(i, 0, length_);
    const size_t left = Argmax(before.sums()), right = Argmax(after.sums());
    if (i > 0 && (Lead(before, left, right) + Lead(after, right, left)) / 2 > *bigartm_threshold_) {
      topic = right;
    }
    std::fill_n(sequence.posteriors[i], old.columns(), 0.f);
    sequence.posteriors[i][topic] = 1;
  }
}

}  // namespace transartm
