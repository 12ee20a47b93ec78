#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/block_shares.h"
#include "base/settings.h"
#include "base/stop_check.h"
#include "regularizers/time_order.h"
#include "transartm/overview.h"

namespace transartm {
namespace {

constexpr double kLeastVolume = 0.25;  // of the mean

// The ends of runs of at least `length` intervals and `volume`. What is left joins the last.
std::vector<size_t> RunEnds(std::span<const double> volumes, size_t length, double volume) {
  std::vector<size_t> ends;
  double gathered = 0;
  for (size_t i = 0, begin = 0; i < volumes.size(); ++i) {
    gathered += volumes[i];
    if (i + 1 - begin < length || gathered < volume) continue;
    ends.push_back(begin = i + 1);
    gathered = 0;
  }
  if (!ends.empty()) ends.pop_back();
  if (!volumes.empty()) ends.push_back(volumes.size());
  return ends;
}

std::vector<double> Unevenness(const Trends& trends) {
  std::vector<double> unevenness(trends.shares.columns());
  for (size_t t = 0; t < unevenness.size(); ++t) {
    double mean = 0, moved = 0;
    for (size_t i = 0; i < trends.volumes.size(); ++i) {
      mean += trends.volumes[i] * trends.shares[i][t];
    }
    for (size_t i = 0; i < trends.volumes.size(); ++i) {
      moved += trends.volumes[i] * std::abs(trends.shares[i][t] - mean);
    }
    unevenness[t] = mean > 0 ? moved / (2 * mean) : 0;
  }
  return unevenness;
}

}  // namespace

Matrix ExpectedCounts(const ModelState& model, BlockId block) {
  const RowRange rows = RowsOf(model, block);
  const std::span<const float> mass = (*model.topic_mass)[block];
  Matrix counts(rows.size(), model.num_topics());
  for (size_t i = 0; i < rows.size(); ++i) {
    std::ranges::transform((*model.phi)[rows.begin + i], mass, counts.data(i), std::multiplies());
  }
  return counts;
}

Trends TopicTrends(const ModelState& model, BlockId block, const Matrix& counts,
                   std::optional<size_t> most_points, const Monitor& monitor) {
  if (most_points) RequireRange("most_points", static_cast<double>(*most_points), 1, 1e18);
  const RowRange range = RowsOf(model, block);
  if (counts.rows() != range.size() || counts.columns() != model.num_topics()) {
    throw InvalidArgument("counts must have the shape of " + model.layout->Describe(block));
  }
  std::vector<VertexId> rows;
  std::vector<double> volumes;
  for (const VertexId row : InTimeOrder(*model.layout, block, {}, "trends")) {
    const std::span<const float> own = counts[row - range.begin];
    const double volume = std::accumulate(own.begin(), own.end(), 0.0);
    if (!(volume > 0)) continue;
    rows.push_back(row);
    volumes.push_back(volume);
  }
  const double total = std::accumulate(volumes.begin(), volumes.end(), 0.0);
  const size_t points = std::max<size_t>(std::min(rows.size(), most_points.value_or(SIZE_MAX)), 1);
  const std::vector<size_t> ends =
      RunEnds(volumes, (rows.size() + points - 1) / points,
              most_points ? kLeastVolume * total / static_cast<double>(points) : 0);

  Trends trends{.shares = Matrix(ends.size(), model.num_topics())};
  StopCheck check_stop(monitor);
  for (size_t point = 0, i = 0; point < ends.size(); ++point) {
    std::vector<double> sums(model.num_topics());
    double volume = 0;
    size_t heaviest = i;
    for (; i < ends[point]; ++i) {
      check_stop();
      for (size_t t = 0; t < sums.size(); ++t) sums[t] += counts[rows[i] - range.begin][t];
      volume += volumes[i];
      if (volumes[i] > volumes[heaviest]) heaviest = i;
    }
    trends.intervals.push_back(rows[heaviest]);
    trends.volumes.push_back(volume / total);
    for (size_t t = 0; t < sums.size(); ++t) {
      trends.shares[point][t] = static_cast<float>(sums[t] / volume);
    }
  }
  trends.unevenness = Unevenness(trends);
  return trends;
}

}  // namespace transartm
