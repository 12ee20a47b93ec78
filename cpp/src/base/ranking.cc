#include "transartm/ranking.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "transartm/error.h"

namespace transartm {
namespace {

template <typename T>
std::vector<T> SortedDistinct(std::vector<T> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

// Of a hit at this place, counted from 0.
double Gain(size_t place) { return 1 / std::log2(static_cast<double>(place) + 2); }

}  // namespace

Estimate EstimateMean(std::span<const double> values) {
  if (values.empty()) return {};
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (values.size() == 1) return {mean, 0};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / (count - 1) / count)};
}

RankingMeter::RankingMeter(std::vector<size_t> ks)
    : ks_(SortedDistinct(std::move(ks))), values_(ks_.size() * kNumRankingMetrics) {
  if (ks_.empty()) throw InvalidArgument("k must hold at least one length");
  if (ks_.front() == 0) throw InvalidArgument("k must be at least 1");
}

void RankingMeter::Add(std::span<const uint32_t> ranked, std::span<const uint32_t> relevant) {
  if (relevant.empty()) {
    throw InvalidArgument("query " + std::to_string(num_queries()) + " has no relevant item");
  }
  const auto wanted = SortedDistinct<uint32_t>({relevant.begin(), relevant.end()});
  const auto num_wanted = static_cast<double>(wanted.size());
  std::vector<bool> found(wanted.size());
  double hits = 0, gain = 0, best_gain = 0;
  size_t place = 0, best_place = 0;
  auto output = values_.begin();
  for (const size_t k : ks_) {
    for (; place < std::min(k, ranked.size()); ++place) {
      const auto match = std::ranges::lower_bound(wanted, ranked[place]);
      if (match == wanted.end() || *match != ranked[place]) continue;
      if (found[match - wanted.begin()]) continue;
      found[match - wanted.begin()] = true;
      hits += 1;
      gain += Gain(place);
    }
    for (; best_place < std::min(k, wanted.size()); ++best_place) best_gain += Gain(best_place);
    const auto length = static_cast<double>(k);
    for (const double value :
         {hits / length, hits / num_wanted, 2 * hits / (length + num_wanted), gain / best_gain}) {
      output++->push_back(value);
    }
  }
}

const std::vector<double>& RankingMeter::Values(RankingMetric metric, size_t k) const {
  const auto match = std::ranges::find(ks_, k);
  if (match == ks_.end()) throw InvalidArgument("nothing was measured at k = " + std::to_string(k));
  return values_[(match - ks_.begin()) * kNumRankingMetrics + static_cast<size_t>(metric)];
}

}  // namespace transartm
