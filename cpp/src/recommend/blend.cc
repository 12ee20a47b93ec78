#include "recommend/blend.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/hash.h"
#include "recommend/top_n.h"
#include "simd/kernels.h"

namespace transartm::recommend {
namespace {

constexpr size_t kUnits = simd::kHiddenUnits;

// By their default score, so many unseen and so many seen items are all sampled. Beyond them the
// chance falls as 1 / rank.
constexpr float kSampledRanks = 25;
// An item's weight in the loss falls likewise, as the top of a list matters most.
constexpr float kFocusRanks = 200;
// The items after these share their mean rank.
constexpr size_t kRanked = 2000;
constexpr float kMostHidden = 40;

constexpr size_t kSetAsideOneIn = 8;
constexpr size_t kFewestExamples = 4 * kSetAsideOneIn;
constexpr size_t kEpochs = 16;
constexpr size_t kStepExamples = 8;
constexpr float kRate = 0.02f;
constexpr float kDecay = 0.1f;

float RoughLog(float x) {
  return static_cast<float>(std::bit_cast<int32_t>(x) - simd::kBitsOfOne) * simd::kRoughLogScale;
}

// Where the parts of a blend's weights start.
struct Offsets {
  size_t inputs;
  size_t hidden = inputs;
  size_t bias = hidden + inputs * kUnits;
  size_t output = bias + kUnits;
  size_t end = output + kUnits;
};

// The loss of one example at a time, and its gradient.
class Backpropagation {
 public:
  // Adds to `gradient` unless that is null.
  double Loss(const Blend& blend, const Example& example, bool repeats, float* gradient) {
    Forward(blend, example);
    slopes_.assign(example.items.size(), 0);
    const double loss = Softmax(example, false) + (repeats ? Softmax(example, true) : 0);
    if (gradient) Backward(blend, example, gradient);
    return loss;
  }

 private:
  void Forward(const Blend& blend, const Example& example) {
    const simd::Network network = blend.network();
    const size_t width = blend.num_inputs();
    scores_.resize(example.items.size());
    units_.resize(scores_.size() * kUnits);
    for (size_t i = 0; i < scores_.size(); ++i) {
      const float* inputs = &example.inputs[i * width];
      float sums[kUnits], score = example.items[i].log_weight;
      std::copy_n(network.bias, kUnits, sums);
      for (size_t c = 0; c < width; ++c) {
        score += inputs[c] * network.linear[c];
#pragma GCC unroll 1
        for (size_t h = 0; h < kUnits; ++h) sums[h] += inputs[c] * network.hidden[c * kUnits + h];
      }
      for (size_t h = 0; h < kUnits; ++h) {
        units_[i * kUnits + h] = std::max(sums[h], 0.f);
        score += units_[i * kUnits + h] * network.output[h];
      }
      scores_[i] = score;
    }
  }

  double Softmax(const Example& example, bool with_seen) {
    const auto counts = [&](size_t i) { return with_seen || !example.items[i].seen; };
    float top = -1e30f, hidden = 0, hidden_scores = 0, total = 0;
    for (size_t i = 0; i < scores_.size(); ++i) {
      if (!counts(i)) continue;
      top = std::max(top, scores_[i]);
      hidden += example.items[i].hidden;
      hidden_scores += example.items[i].hidden * (scores_[i] - example.items[i].log_weight);
    }
    if (hidden == 0) return 0;
    shares_.resize(scores_.size());
    for (size_t i = 0; i < scores_.size(); ++i) {
      total += shares_[i] = counts(i) ? std::exp(scores_[i] - top) : 0;
    }
    // A query with more hidden items tells more, but not in proportion.
    const float weight = std::sqrt(hidden);
    for (size_t i = 0; i < scores_.size(); ++i) {
      slopes_[i] +=
          weight * (shares_[i] / total - (counts(i) ? example.items[i].hidden / hidden : 0));
    }
    return weight * (top + std::log(total) - hidden_scores / hidden);
  }

  void Backward(const Blend& blend, const Example& example, float* __restrict gradient) const {
    const Offsets at{blend.num_inputs()};
    for (size_t i = 0; i < scores_.size(); ++i) {
      if (slopes_[i] == 0) continue;
      const float* inputs = &example.inputs[i * at.inputs];
      float slopes[kUnits];
      for (size_t h = 0; h < kUnits; ++h) {
        const float unit = units_[i * kUnits + h];
        slopes[h] = static_cast<float>(unit > 0) * slopes_[i] * blend.weights[at.output + h];
        gradient[at.output + h] += slopes_[i] * unit;
        gradient[at.bias + h] += slopes[h];
      }
      for (size_t c = 0; c < at.inputs; ++c) {
        gradient[c] += slopes_[i] * inputs[c];
#pragma GCC unroll 1
        for (size_t h = 0; h < kUnits; ++h) {
          gradient[at.hidden + c * kUnits + h] += slopes[h] * inputs[c];
        }
      }
    }
  }

  std::vector<float> scores_, units_, slopes_, shares_;
};

// Adam (D. Kingma, J. Ba, 2015), with weights that decay toward their defaults.
class Optimiser {
 public:
  explicit Optimiser(const Blend& defaults)
      : defaults_(defaults.weights), means_(defaults_.size()), squares_(defaults_.size()) {}

  void Step(const Matrix& gradients, size_t count, float rate, Blend& blend) {
    unseen_means_ *= 0.9f;
    unseen_squares_ *= 0.99f;
    for (size_t i = 0; i < means_.size(); ++i) {
      float slope = 0;
      for (size_t row = 0; row < count; ++row) slope += gradients[row][i];
      means_[i] += 0.1f * (slope - means_[i]);
      squares_[i] += 0.01f * (slope * slope - squares_[i]);
      const float spread = std::sqrt(squares_[i] / (1 - unseen_squares_)) + 1e-3f;
      blend.weights[i] -= rate * (means_[i] / (1 - unseen_means_) / spread +
                                  kDecay * (blend.weights[i] - defaults_[i]));
    }
  }

 private:
  std::vector<float> defaults_, means_, squares_;
  float unseen_means_ = 1, unseen_squares_ = 1;
};

// Subtracts the mean of each input, and returns the means.
std::vector<float> Centre(std::vector<Example>& examples, size_t width) {
  std::vector<double> sums(width);
  double count = 0;
  for (const Example& example : examples) {
    count += static_cast<double>(example.items.size());
    for (size_t at = 0; at < example.inputs.size(); at += width) {
      for (size_t c = 0; c < width; ++c) sums[c] += example.inputs[at + c];
    }
  }
  std::vector<float> means;
  for (const double sum : sums) means.push_back(static_cast<float>(sum / count));
  for (Example& example : examples) {
    for (size_t at = 0; at < example.inputs.size(); at += width) {
      for (size_t c = 0; c < width; ++c) example.inputs[at + c] -= means[c];
    }
  }
  return means;
}

}  // namespace

size_t Blend::SizeFor(const Inputs& inputs) {
  return Offsets{inputs.columns.size() + inputs.constants.size()}.end;
}

Blend Blend::Default(const Inputs& inputs) {
  Blend blend{inputs.default_weights};
  blend.weights.resize(SizeFor(inputs));
  return blend;
}

size_t Blend::num_inputs() const { return (weights.size() - 2 * kUnits) / (kUnits + 1); }

simd::Network Blend::network() const {
  const Offsets at{num_inputs()};
  return {weights.data(), &weights[at.hidden], &weights[at.bias], &weights[at.output]};
}

void Blend::Score(const Inputs& inputs, size_t padded_items, float* scores) const {
  simd::Network parts = network();
  float bias[kUnits];
  std::copy_n(parts.bias, kUnits, bias);
  for (size_t k = 0; k < inputs.constants.size(); ++k) {
    const float* hidden = parts.hidden + (inputs.columns.size() + k) * kUnits;
    for (size_t h = 0; h < kUnits; ++h) bias[h] += inputs.constants[k] * hidden[h];
  }
  parts.bias = bias;
  simd::ActiveKernels().ranking.blend(parts, inputs.columns.data(), inputs.columns.size(),
                                      padded_items, scores);
}

Example SampleExample(const Inputs& inputs, std::span<const float> scores,
                      std::span<const uint8_t> flags, uint64_t seed) {
  std::vector<float> ranks(scores.size(), static_cast<float>(kRanked + scores.size()) / 2);
  float counts[2] = {};  // of unseen and of seen items
  for (const Weighted& item : TopN(scores, kRanked))
    ranks[item.id] = ++counts[flags[item.id] & kSeen];
  const auto is_hidden = [](uint8_t flag) { return (flag & (kHidden | kAbsent)) == kHidden; };
  const float hidden_share =
      kMostHidden / static_cast<float>(std::ranges::count_if(flags, is_hidden));
  Example example;
  // Systematic sampling: an item is drawn whenever the chances add up to one more.
  float chances = UnitFloat(seed);
  for (size_t i = 0; i < scores.size(); ++i) {
    if (flags[i] & kAbsent) continue;
    const float focus = std::min(1.f, kFocusRanks / ranks[i]);
    // Of many hidden items, those that weigh least are thinned.
    const bool hidden = is_hidden(flags[i]);
    const float chance =
        std::min(1.f, hidden ? std::max(focus, hidden_share) : kSampledRanks / ranks[i]);
    if ((chances += chance) < 1) continue;
    chances -= 1;
    example.items.push_back(
        {std::log(focus / chance), hidden ? focus / chance : 0, (flags[i] & kSeen) != 0});
    for (const auto& [values, scale] : inputs.columns) {
      example.inputs.push_back(RoughLog(1 + scale * values[i]));
    }
    example.inputs.insert(example.inputs.end(), inputs.constants.begin(), inputs.constants.end());
  }
  example.inputs.shrink_to_fit();
  return example;
}

Blend LearnBlend(const Blend& start, std::vector<Example> examples, uint64_t seed,
                 ProcessorPool& pool) {
  if (examples.size() < kFewestExamples) return start;
  const Offsets at{start.num_inputs()};
  const std::vector<float> means = Centre(examples, at.inputs);
  // Data without repeats, such as playlists, cannot teach how to rank seen items.
  const bool repeats = std::ranges::any_of(examples, [](const Example& example) {
    return std::ranges::any_of(example.items,
                               [](auto item) { return item.hidden > 0 && item.seen; });
  });
  Blend blend = start;
  for (size_t i = at.hidden; i < at.bias; ++i)
    blend.weights[i] = UnitFloat(Combine(seed, i)) - 0.5f;

  const size_t set_aside = examples.size() / kSetAsideOneIn;
  std::vector<Backpropagation> workers(pool.size());
  const auto loss_of = [&](const Blend& tried) {
    std::vector<double> losses(set_aside);
    pool.Run(set_aside, [&](size_t i, size_t worker) {
      losses[i] = workers[worker].Loss(tried, examples[i], repeats, nullptr);
    });
    return std::accumulate(losses.begin(), losses.end(), 0.0);
  };
  Blend best = start;
  double least_loss = loss_of(start);
  Optimiser optimiser(start);
  Matrix gradients(kStepExamples, at.end);
  std::vector<size_t> order(examples.size() - set_aside);
  std::iota(order.begin(), order.end(), set_aside);
  for (size_t epoch = 0; epoch < kEpochs; ++epoch) {
    std::ranges::sort(order, {}, [&](size_t i) { return Combine(Combine(seed, epoch), i); });
    const float rate = kRate * static_cast<float>(kEpochs - epoch) / kEpochs;
    for (size_t first = 0; first < order.size(); first += kStepExamples) {
      const size_t count = std::min(kStepExamples, order.size() - first);
      pool.Run(count, [&](size_t i, size_t worker) {
        std::ranges::fill(gradients[i], 0.f);
        workers[worker].Loss(blend, examples[order[first + i]], repeats, gradients.data(i));
      });
      optimiser.Step(gradients, count, rate, blend);
    }
    const double loss = loss_of(blend);
    if (loss < least_loss) {
      least_loss = loss;
      best = blend;
    }
  }
  for (size_t c = 0; c < at.inputs; ++c) {
    for (size_t h = 0; h < kUnits; ++h) {
      best.weights[at.bias + h] -= means[c] * best.weights[at.hidden + c * kUnits + h];
    }
  }
  return best;
}

}  // namespace transartm::recommend
