#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "base/hash.h"

namespace transartm {

// The standard distributions differ between standard libraries; these draws do not.
class Draws {
 public:
  explicit Draws(uint64_t seed) : seed_(seed) {}

  // On (0, 1).
  double Uniform() { return (static_cast<double>(Combine(seed_, count_++) >> 12) + 0.5) * 0x1p-52; }

  // From 0 to size - 1.
  size_t Below(size_t size) { return static_cast<size_t>(Uniform() * static_cast<double>(size)); }

  double Normal() {
    const double radius = std::sqrt(-2 * std::log(Uniform()));
    return radius * std::cos(2 * std::numbers::pi * Uniform());
  }

  double Binomial(double trials, double p) {
    if (trials <= 1) return trials * (Uniform() < p);
    if (p > 0.5) return trials - Binomial(trials, 1 - p);
    if (trials * p > kMostExactSuccesses) {
      return std::clamp(std::round(trials * p + Normal() * std::sqrt(trials * p * (1 - p))), 0.0,
                        trials);
    }
    // The gaps between successes are geometric.
    double successes = -1;
    for (double used = 0; used <= trials; ++successes) {
      used += std::floor(std::log(Uniform()) / std::log1p(-p)) + 1;
    }
    return successes;
  }

 private:
  // With more successes than this to expect, a binomial draw is taken from the normal law.
  static constexpr double kMostExactSuccesses = 200;

  uint64_t seed_;
  uint64_t count_ = 0;
};

}  // namespace transartm
