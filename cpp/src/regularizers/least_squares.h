#pragma once

#include <span>
#include <vector>

#include "transartm/matrix.h"

namespace transartm {

// Ridge regression with an intercept, from the moments of the observations.
class LeastSquares {
 public:
  struct Solution {
    std::vector<double> slopes;
    double intercept = 0;
  };

  // Sums are taken around `center`, which should be near the mean of the targets.
  LeastSquares(size_t num_features, double center);

  void Add(std::span<const float> features, double target);
  // Adds the observations that a Summary describes, each with this weight.
  void Add(const Matrix& summary, double weight);

  double count() const { return count_; }
  // Features + 1 columns, the target's last: their covariances, then a row of their means. The last
  // row ends with the count, and its other places are the caller's to use.
  Matrix Summary() const;
  static bool IsSummary(const Matrix& matrix, size_t num_features);
  // Features whose `mask` is 0 get no slope. `ridge` must be positive.
  Solution Solve(std::span<const float> mask, double ridge) const;

 private:
  double Mean(size_t i) const { return sums_[i] / count_; }
  // For j <= i.
  double Covariance(size_t i, size_t j) const {
    return products_[i * size_ + j] / count_ - Mean(i) * Mean(j);
  }

  size_t size_;  // with the target
  double center_;
  double count_ = 0;
  std::vector<double> sums_;
  std::vector<double> products_;  // the lower triangle of a square
  std::vector<double> observation_;
};

}  // namespace transartm
