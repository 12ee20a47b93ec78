#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "transartm/matrix.h"

namespace transartm {

inline Matrix CopyOfRows(std::span<float* const> rows, size_t columns) {
  Matrix copy(rows.size(), columns);
  for (size_t i = 0; i < rows.size(); ++i) std::copy_n(rows[i], columns, copy.data(i));
  return copy;
}

// The weighted sum of a range of rows that only moves forward. The arguments must outlive it.
class SlidingSum {
 public:
  SlidingSum(const Matrix& rows, std::span<const float> weights)
      : rows_(rows), weights_(weights), sums_(rows.columns()) {}

  // Covers the rows from `before` ahead of `position` up to, but without, `after` past it.
  void MoveTo(size_t position, size_t before, size_t after) {
    for (; end_ < std::min(position + after, rows_.rows()); ++end_) Add(end_, weights_[end_]);
    for (; begin_ + before < position; ++begin_) Add(begin_, -weights_[begin_]);
  }

  std::span<const double> sums() const { return sums_; }
  double weight() const { return weight_; }

 private:
  void Add(size_t row, double weight) {
    const float* values = rows_.data(row);
    for (size_t t = 0; t < sums_.size(); ++t) sums_[t] += weight * values[t];
    weight_ += weight;
  }

  const Matrix& rows_;
  std::span<const float> weights_;
  std::vector<double> sums_;
  double weight_ = 0;
  size_t begin_ = 0;
  size_t end_ = 0;
};

}  // namespace transartm
