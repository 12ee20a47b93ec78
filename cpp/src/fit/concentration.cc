#include "fit/concentration.h"

#include <algorithm>
#include <cmath>

namespace transartm {
namespace {

constexpr double kBinsPerLog = 8;
constexpr int kIterations = 50;

// digamma(count + prior) - digamma(prior), for a count of at least 1.
double DigammaRise(double count, double prior) {
  return 1 / prior + std::log((count + prior - 0.5) / (prior + 0.5));
}

}  // namespace

void Concentration::Note(Histogram& histogram, double value, double copies) {
  histogram[static_cast<int>(std::lround(kBinsPerLog * std::log(std::max(value, 1.0))))] +=
      copies * std::min(value, 1.0);
}

void Concentration::AddCounts(std::span<const float> counts, double copies) {
  double small = 0;
  for (const float count : counts) {
    if (count > unit_) {
      Note(counts_, count / unit_, copies);
    } else {
      small += std::max(count, 0.f);
    }
  }
  small_counts_ += copies * small / unit_;
}

void Concentration::AddTotal(double total) { Note(totals_, total / unit_, 1); }

double Concentration::Estimate(double start, double least, double most) const {
  const auto rise = [](const Histogram& histogram, double prior) {
    double sum = 0;
    for (const auto& [bin, number] : histogram) {
      sum += number * DigammaRise(std::exp(bin / kBinsPerLog), prior);
    }
    return sum;
  };
  const auto dimension = static_cast<double>(dimension_);
  double prior = start / unit_;
  for (int i = 0; i < kIterations; ++i) {
    const double of_totals = dimension * rise(totals_, dimension * prior);
    if (!(of_totals > 0)) break;
    prior = std::clamp((small_counts_ + prior * rise(counts_, prior)) / of_totals, least / unit_,
                       most / unit_);
  }
  return prior * unit_;
}

}  // namespace transartm
