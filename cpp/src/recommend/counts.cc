#include "recommend/counts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "recommend/roles.h"
#include "recommend/top_n.h"

namespace transartm::recommend {
namespace {

// An event weighs exp(-age * rate), and with `first` only a container's first of an item counts.
struct Popularity {
  float rate;
  bool first;
};
constexpr Popularity kPopularities[] = {{0, true}, {0, false}, {8, true}, {8, false}, {40, false}};
constexpr size_t kTimelessPopularities = 2;

Matrix PopularityOf(const Catalog& catalog, const Histories& histories, ProcessorPool& pool) {
  const size_t items = catalog.num_items();
  Matrix rows(IsSequential(catalog.settings) ? std::size(kPopularities) : kTimelessPopularities,
              PaddedItems(items));
  pool.Run(rows.rows(), [&](size_t k, size_t) {
    const auto [rate, first] = kPopularities[k];
    std::vector<double> sums(items);
    std::vector<uint32_t> last_holder(items, kNone);
    for (uint32_t d = 0; d < histories.size(); ++d) {
      pool.CheckStop();
      for (const Event& event : histories.events[d]) {
        if (first && std::exchange(last_holder[event.item], d) == d) continue;
        sums[event.item] += (first ? 1 : event.weight) * std::exp(-event.age * rate);
      }
    }
    const double total = std::accumulate(sums.begin(), sums.end(), 1e-30);
    for (size_t i = 0; i < items; ++i) rows[k][i] = static_cast<float>(sums[i] / total);
  });
  return rows;
}

}  // namespace

Counts::Counts(const Catalog& catalog, std::span<const float> weights, ProcessorPool& pool)
    : clock(catalog, weights) {
  histories.Add(catalog.ledger.edges, weights, catalog.meanings, catalog, clock, pool);
  popularity = PopularityOf(catalog, histories, pool);
  holders = Rows<uint32_t>::Grouped(catalog.num_rows(), [&](auto add) {
    for (uint32_t d = 0; d < histories.size(); ++d) {
      pool.CheckStop();
      for (const Weighted& trait : histories.traits[d]) add(trait.id, d);
    }
  });
  SparseSums sums(catalog.num_items());
  for (size_t d = 0; d < histories.size(); ++d) {
    pool.CheckStop();
    const std::span<const Event> events = histories.events[d];
    for (size_t e = events.size(); e-- > 0;) sums.Add(events[e].item, 1);
    items.values.insert(items.values.end(), sums.ids().rbegin(), sums.ids().rend());
    items.EndRow();
    sums.Clear();
    inverse_lengths.push_back(1 / std::sqrt(static_cast<float>(histories.traits[d].size() + 1)));
  }
  regression = ItemRegression(items, popularity[0].first(catalog.num_items()), pool);

  const size_t width = catalog.num_contexts;
  uses = Rows<Use>::Grouped(catalog.num_rows(), [&](auto add) {
    for (uint32_t d = 0; d < histories.size(); ++d) {
      pool.CheckStop();
      for (size_t e = histories.events.offsets[d]; e < histories.events.offsets[d + 1]; ++e) {
        for (size_t c = 0; c < width; ++c) {
          const uint32_t row = histories.contexts[e * width + c];
          if (row != kNone) add(row, Use{d, histories.events.values[e].item});
        }
      }
    }
  });
  for (size_t row = 0; row < uses.size(); ++row) {
    pool.CheckStop();
    for (const Use& use : uses[row]) sums.Add(use.item, 1);
    sums.MoveTo(context_items.values);
    const std::span used = std::span(context_items.values).subspan(context_items.offsets.back());
    std::ranges::sort(used, kHeavier);
    float squares = 0;
    for (Weighted& item : used) {
      item.weight /= static_cast<float>(uses[row].size());
      squares += item.weight * item.weight;
    }
    context_lengths.push_back(std::sqrt(squares));
    context_items.EndRow();
  }
}

}  // namespace transartm::recommend
