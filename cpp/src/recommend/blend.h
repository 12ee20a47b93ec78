#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "recommend/evidence.h"

namespace transartm::recommend {

// ln p(item | query), up to a constant: a weighted sum of the logarithms of the inputs, plus one
// layer of rectified units that lets the weights depend on the case.
struct Blend {
  // The default weights, which need no learning.
  static Blend Default(const Inputs& inputs);
  static size_t SizeFor(const Inputs& inputs);

  size_t num_inputs() const;
  // The parts of `weights`. Inputs are the columns and then the constants.
  simd::Network network() const;
  // Writes a score for each of the padded items.
  void Score(const Inputs& inputs, size_t padded_items, float* scores) const;

  std::vector<float> weights;
};

// One validation query: its hidden items, and a sample of the rest.
struct Example {
  struct Item {
    float log_weight;  // of its weight in the loss, over its chance to be sampled
    float hidden;      // its weight as a hidden item, or 0
    bool seen;
  };
  std::vector<Item> items;
  std::vector<float> inputs;  // by item
};

enum ItemFlags : uint8_t { kSeen = 1, kHidden = 2, kAbsent = 4 };

// `flags` has ItemFlags for each item. Those with higher `scores` are drawn more often.
Example SampleExample(const Inputs& inputs, std::span<const float> scores,
                      std::span<const uint8_t> flags, uint64_t seed);

// Raises the likelihood of the hidden items, among all items and among the unseen ones. Some
// examples are set aside, and the result is the blend that did best on them, which may be `start`.
Blend LearnBlend(const Blend& start, std::vector<Example> examples, uint64_t seed,
                 ProcessorPool& pool);

}  // namespace transartm::recommend
