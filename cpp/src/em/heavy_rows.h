#pragma once

#include <utility>
#include <vector>

#include "transartm/matrix.h"

namespace transartm {

// Sums the counters of very frequent vertices in double precision. Drain them at places in the
// input that do not depend on the number of threads.
class HeavyRows {
 public:
  // The arguments must outlive it.
  HeavyRows(const std::vector<uint32_t>& rows, Matrix& counters)
      : rows_(rows), counters_(counters), sums_(rows.size() * counters.stride()) {}

  // Moves the topics [begin, end) out of the counters.
  void Drain(size_t begin, size_t end) {
    double* sums = sums_.data();
    for (const uint32_t row : rows_) {
      for (size_t t = begin; t < end; ++t) sums[t] += std::exchange(counters_.data(row)[t], 0.f);
      sums += counters_.stride();
    }
  }

  // Moves everything back.
  void Finish() {
    const double* sums = sums_.data();
    for (const uint32_t row : rows_) {
      for (size_t t = 0; t < counters_.stride(); ++t) {
        counters_.data(row)[t] += static_cast<float>(*sums++);
      }
    }
  }

 private:
  const std::vector<uint32_t>& rows_;
  Matrix& counters_;
  std::vector<double> sums_;
};

}  // namespace transartm
