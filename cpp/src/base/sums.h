#pragma once

#include <numeric>

namespace transartm {

// In double precision and in order, whatever the type of the values.
template <typename Values>
double Sum(const Values& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// 0 where there is no whole.
inline double Share(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace transartm
