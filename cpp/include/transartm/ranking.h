#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace transartm {

// With h hits among the first k items of a list, and n relevant items:
enum class RankingMetric {
  kPrecision,  // h / k, also where the list is shorter than k
  kRecall,     // h / n
  kF,          // their harmonic mean, 2 h / (k + n)
  kNdcg,       // sum of 1 / log2(rank + 1) over the hits, over that sum for ranks 1 .. min(k, n)
};
inline constexpr size_t kNumRankingMetrics = 4;

// A mean over queries. The standard error is 0 with fewer than two, and the mean with none.
struct Estimate {
  double mean = 0;
  double standard_error = 0;
};

Estimate EstimateMean(std::span<const double> values);

// Scores ranked lists against the relevant items, query by query. Items are any numbers that the
// caller chooses. Not thread-safe.
//
//   RankingMeter meter({10, 100});
//   for (...) meter.Add(ranked, relevant);
//   double ndcg = meter.Mean(RankingMetric::kNdcg, 10).mean;
class RankingMeter {
 public:
  // Throws InvalidArgument without a k, or for a k of 0.
  explicit RankingMeter(std::vector<size_t> ks);

  // `ranked` starts with the best item. `relevant` may come in any order. An item that is repeated
  // in either counts once. Throws InvalidArgument if nothing is relevant, as recall is undefined.
  void Add(std::span<const uint32_t> ranked, std::span<const uint32_t> relevant);

  // Distinct and ascending.
  const std::vector<size_t>& ks() const { return ks_; }
  size_t num_queries() const { return values_.front().size(); }

  // By query, in the order of Add. Both throw InvalidArgument for a k that is not among ks().
  const std::vector<double>& Values(RankingMetric metric, size_t k) const;
  Estimate Mean(RankingMetric metric, size_t k) const { return EstimateMean(Values(metric, k)); }

 private:
  std::vector<size_t> ks_;
  std::vector<std::vector<double>> values_;  // by k, then by metric
};

}  // namespace transartm
