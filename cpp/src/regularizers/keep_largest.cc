#include "transartm/regularizers/keep_largest.h"

#include <limits>

#include "base/settings.h"
#include "regularizers/support.h"

namespace transartm {
namespace {

// A count and minus its position, so that of equal counts the first is the greatest.
using Entry = std::pair<float, int64_t>;

Entry EntryOf(float count, size_t position) { return {count, -static_cast<int64_t>(position)}; }

double Sum(std::span<const Entry> entries) {
  double sum = 0;
  for (const Entry& entry : entries) sum += entry.first;
  return sum;
}

// The least entry to keep. Halving the candidates each time makes the search linear.
Entry LeastKept(std::span<Entry> entries, const KeepLargestOptions& kept) {
  if (entries.empty()) return {std::numeric_limits<float>::infinity(), 0};
  const auto largest_first = [&](size_t count) {
    std::nth_element(entries.begin(), entries.begin() + count, entries.end(), std::greater());
  };
  double missing = kept.share * Sum(entries);
  if (kept.count > 0 && kept.count < entries.size()) {
    largest_first(kept.count);
    entries = entries.first(kept.count);
  }
  while (entries.size() > 1 && kept.share < 1) {
    const size_t half = entries.size() / 2;
    largest_first(half);
    const double sum = Sum(entries.first(half));
    entries = sum >= missing ? entries.first(half) : entries.subspan(half);
    if (sum < missing) missing -= sum;
  }
  return *std::min_element(entries.begin(), entries.end());
}

std::vector<Entry> LeastByTopic(const PhiContext& context, RowRange rows,
                                const KeepLargestOptions& kept) {
  constexpr size_t kRun = 8;  // topics gathered in one sweep over the rows
  const Matrix& counts = *context.model.counts;
  std::vector<Entry> least(counts.stride());
  context.parallel_for((counts.columns() + kRun - 1) / kRun, [&](size_t task) {
    std::vector<Entry> columns[kRun];
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const float* values = counts.data(row) + task * kRun;
      for (size_t j = 0; j < kRun; ++j) {
        if (values[j] > 0) columns[j].push_back(EntryOf(values[j], row));
      }
    }
    for (size_t j = 0; j < kRun; ++j) least[task * kRun + j] = LeastKept(columns[j], kept);
  });
  return least;
}

}  // namespace

KeepLargest::KeepLargest(RegularizerOptions options, KeepLargestOptions kept)
    : PhiRegularizer(kKind, std::move(options)), kept_(kept) {
  RequireRange(name() + ": share", kept_.share, 1e-9, 1);
  if (kept_.count == 0 && kept_.share == 1) {
    throw InvalidArgument(name() + ": give a count, or a share below 1");
  }
}

KeepLargest::KeepLargest(const Parameters& parameters)
    : KeepLargest(RegularizerOptions::From(parameters),
                  {parameters.Count("count", 0), parameters.Number("share", 1),
                   parameters.Flag("by_vertex")}) {}

void KeepLargest::Describe(Parameters& parameters) const {
  parameters.Set("count", static_cast<double>(kept_.count));
  parameters.Set("share", kept_.share);
  parameters.Set("by_vertex", kept_.by_vertex);
}

PhiRegularizer::Term KeepLargest::Prepare(const PhiContext& context) const {
  const ModelState& model = context.model;
  if (kept_.by_vertex) {
    return RowByRow(context,
                    [this, &model, mask = context.topic_mask](BlockId, size_t row, float* out) {
                      const std::span<const float> counts = (*model.counts)[row];
                      std::vector<Entry> entries;
                      entries.reserve(counts.size());
                      for (size_t t = 0; t < counts.size(); ++t) {
                        if (mask[t] * counts[t] > 0) entries.push_back(EntryOf(counts[t], t));
                      }
                      const Entry least = LeastKept(entries, kept_);
                      for (size_t t = 0; t < counts.size(); ++t) {
                        if (EntryOf(counts[t], t) < least) out[t] = -counts[t];
                      }
                    });
  }
  std::vector<std::vector<Entry>> least(model.layout->block_rows.size());
  for (const BlockId block : context.blocks) {
    least[block] = LeastByTopic(context, model.layout->block_rows[block], kept_);
  }
  return RowByRow(context,
                  [&model, least = std::move(least)](BlockId block, size_t row, float* out) {
                    const std::span<const float> counts = (*model.counts)[row];
                    for (size_t t = 0; t < counts.size(); ++t) {
                      if (EntryOf(counts[t], row) < least[block][t]) out[t] = -counts[t];
                    }
                  });
}

}  // namespace transartm
