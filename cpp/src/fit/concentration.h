#pragma once

#include <map>
#include <span>

namespace transartm {

// Finds the symmetric Dirichlet prior under which vectors of counts are most likely, by the
// fixed-point iteration of T. Minka, "Estimating a Dirichlet distribution" (2000). An expected
// count below 1 is read as the chance of a count of 1.
class Concentration {
 public:
  // Counts are divided by `unit`, the weight of a typical observation.
  Concentration(size_t dimension, double unit) : dimension_(dimension), unit_(unit) {}

  // Elements of any of the vectors. Each stands for `copies` like it.
  void AddCounts(std::span<const float> counts, double copies = 1);
  // The sum of one vector.
  void AddTotal(double total);

  // What the prior adds to each element, in the scale of the counts.
  double Estimate(double start, double least, double most) const;

 private:
  // How many values, of at least 1, have each rounded logarithm.
  using Histogram = std::map<int, double>;

  static void Note(Histogram& histogram, double value, double copies);

  size_t dimension_;
  double unit_;
  double small_counts_ = 0;
  Histogram counts_;
  Histogram totals_;
};

}  // namespace transartm
