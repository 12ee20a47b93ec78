#include "regularizers/least_squares.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/memory.h"

namespace transartm {

LeastSquares::LeastSquares(size_t num_features, double center)
    : size_(num_features + 1), center_(center), sums_(size_), observation_(size_) {
  RequireMemory(20.0 * static_cast<double>(size_ * size_),
                "regression on " + std::to_string(num_features) + " topics");
  products_.resize(size_ * size_);
}

void LeastSquares::Add(std::span<const float> features, double target) {
  std::copy(features.begin(), features.end(), observation_.begin());
  observation_.back() = target - center_;
  ++count_;
  for (size_t i = 0; i < size_; ++i) {
    const double value = observation_[i];
    if (value == 0) continue;
    sums_[i] += value;
    for (size_t j = 0; j <= i; ++j) products_[i * size_ + j] += value * observation_[j];
  }
}

void LeastSquares::Add(const Matrix& summary, double weight) {
  const double count = weight * summary[size_ + 1][size_ - 1];
  std::vector<double> means(summary[size_].begin(), summary[size_].end());
  means.back() -= center_;
  count_ += count;
  for (size_t i = 0; i < size_; ++i) {
    sums_[i] += count * means[i];
    for (size_t j = 0; j <= i; ++j) {
      products_[i * size_ + j] += count * (summary[i][j] + means[i] * means[j]);
    }
  }
}

Matrix LeastSquares::Summary() const {
  Matrix summary(size_ + 2, size_);
  for (size_t i = 0; i < size_; ++i) {
    for (size_t j = 0; j <= i; ++j) summary[i][j] = static_cast<float>(Covariance(i, j));
    summary[size_][i] = static_cast<float>(Mean(i) + (i + 1 == size_ ? center_ : 0));
  }
  summary[size_ + 1][size_ - 1] = static_cast<float>(count_);
  return summary;
}

bool LeastSquares::IsSummary(const Matrix& matrix, size_t num_features) {
  return matrix.columns() == num_features + 1 && matrix.rows() == num_features + 3;
}

// By Cholesky's factorisation. Its row for the target is the forward substitution.
LeastSquares::Solution LeastSquares::Solve(std::span<const float> mask, double ridge) const {
  const size_t features = size_ - 1;
  // No less than what storing the covariances as float32 can lose.
  const double damping = std::max(ridge / count_, 1e-7);
  std::vector<double> factor(size_ * size_);
  for (size_t i = 0; i < size_; ++i) {
    double* row = &factor[i * size_];
    for (size_t j = 0; j <= i && j < features; ++j) {
      const double* above = &factor[j * size_];
      const bool counts = mask[j] != 0 && (i == features || mask[i] != 0);
      const double rest =
          (counts ? Covariance(i, j) : 0) - std::inner_product(row, row + j, above, 0.0);
      row[j] = j < i ? rest / above[j] : std::sqrt(std::max(rest, 0.0) + damping);
    }
  }
  Solution solution{{factor.end() - size_, factor.end() - 1}, center_ + Mean(features)};
  for (size_t i = features; i-- > 0;) {
    const double slope = solution.slopes[i] /= factor[i * size_ + i];
    for (size_t j = 0; j < i; ++j) solution.slopes[j] -= slope * factor[i * size_ + j];
    solution.intercept -= slope * Mean(i);
  }
  return solution;
}

}  // namespace transartm
