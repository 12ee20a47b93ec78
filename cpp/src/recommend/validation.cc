#include "recommend/validation.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/hash.h"
#include "recommend/roles.h"

namespace transartm::recommend {
namespace {

// Of all contexts of containers.
constexpr float kHiddenContexts = 0.12f;
// Otherwise this share of each of some containers.
constexpr float kHiddenOfContainer = 0.3f;
constexpr double kMostContainers = 3000;
constexpr double kMostOfContainers = 0.5;
constexpr uint64_t kShortenedOneIn = 12;

bool HasItem(const Catalog& catalog, size_t x) {
  return std::ranges::any_of(catalog.ledger.edges.edge(x), [&](VertexId v) {
    return catalog.meanings[v].kind == Meaning::kItem;
  });
}

// The row of each of the settings' contexts in an edge. Empty if it has none.
std::vector<uint32_t> ContextsOf(const Catalog& catalog, size_t x) {
  std::vector<uint32_t> rows;
  for (const VertexId v : catalog.ledger.edges.edge(x)) {
    const Meaning& meaning = catalog.meanings[v];
    if (meaning.kind != Meaning::kContext) continue;
    rows.resize(catalog.settings.contexts.size(), kNone);
    rows[meaning.slot] = meaning.row;
  }
  return rows;
}

void Hide(size_t x, Holdout& holdout) {
  holdout.weights[x] = 0;
  holdout.hidden[x] = true;
}

void HideLatest(const Catalog& catalog, Holdout& holdout) {
  const Batch& edges = catalog.ledger.edges;
  const Clock clock(catalog, edges.weights);
  for (size_t x = 0; x < edges.num_edges(); ++x) {
    if (clock.Age(TimeOf(edges.edge(x), catalog.meanings)) < kHiddenTime) Hide(x, holdout);
  }
}

void HideContexts(const Catalog& catalog, uint64_t seed, Holdout& holdout) {
  const Batch& edges = catalog.ledger.edges;
  for (size_t d = 0; d < catalog.ledger.size(); ++d) {
    for (size_t x = edges.container_offsets[d]; x < edges.container_offsets[d + 1]; ++x) {
      if (!HasItem(catalog, x)) continue;
      uint64_t draw = Combine(seed, d);
      for (const uint32_t row : ContextsOf(catalog, x)) draw = Combine(draw, row);
      if (UnitFloat(draw) < kHiddenContexts) Hide(x, holdout);
    }
  }
}

void HideWithinContainers(const Catalog& catalog, uint64_t seed, Holdout& holdout) {
  const Batch& edges = catalog.ledger.edges;
  const double share =
      std::min(kMostOfContainers, kMostContainers / static_cast<double>(catalog.ledger.size()));
  std::vector<size_t> order;
  for (size_t d = 0; d < catalog.ledger.size(); ++d) {
    if (UnitFloat(Combine(seed, d)) >= share) continue;
    const auto draw = [&](size_t x) { return Combine(Combine(seed, d), x); };
    order.clear();
    for (size_t x = edges.container_offsets[d]; x < edges.container_offsets[d + 1]; ++x) {
      if (HasItem(catalog, x)) order.push_back(x);
    }
    if (order.size() < 2) continue;
    if (catalog.settings.validation == ValidationSplit::kRandom) {
      std::ranges::sort(order, {}, draw);
    } else {
      std::ranges::stable_sort(order, {},
                               [&](size_t x) { return TimeOf(edges.edge(x), catalog.meanings); });
    }
    const size_t hidden = std::lround(kHiddenOfContainer * static_cast<float>(order.size()));
    for (size_t i = 0; i < order.size(); ++i) {
      const size_t x = order[i];
      const float repeats = edges.weights[x] - 1;
      if (i + hidden >= order.size()) {
        Hide(x, holdout);
      } else if (!catalog.ledger.ordered && repeats >= 1 &&
                 UnitFloat(Mix(draw(x))) > std::pow(1 - kHiddenOfContainer, repeats)) {
        // A merged edge stands where its first transaction did. Some of the others came last.
        holdout.weights[x] -= std::max(1.f, kHiddenOfContainer * repeats);
        holdout.hidden[x] = true;
      }
    }
  }
}

}  // namespace

Holdout HoldOut(const Catalog& catalog, uint64_t seed) {
  const std::vector<float>& weights = catalog.ledger.edges.weights;
  Holdout holdout{weights, std::vector<bool>(weights.size())};
  switch (catalog.settings.validation) {
    case ValidationSplit::kTime:
      HideLatest(catalog, holdout);
      break;
    case ValidationSplit::kContexts:
      HideContexts(catalog, seed, holdout);
      break;
    default:
      HideWithinContainers(catalog, seed, holdout);
  }
  return holdout;
}

Examiner::Examiner(const Catalog& catalog, const Holdout& holdout, const Counts& kept,
                   uint64_t seed)
    : catalog_(catalog), holdout_(holdout), kept_(kept), seed_(seed) {}

Questions Examiner::Ask(bool with_contexts, size_t most, ProcessorPool& pool) {
  struct Asked {
    uint64_t draw;
    uint32_t container;
    std::vector<uint32_t> contexts, items;
  };
  std::vector<Asked> asked;
  const auto keep_first = [&] {
    std::ranges::sort(asked, {}, &Asked::draw);
    asked.resize(std::min(most, asked.size()));
  };
  const Batch& edges = catalog_.ledger.edges;
  for (uint32_t d = 0; d < catalog_.ledger.size(); ++d) {
    pool.CheckStop();
    std::map<std::vector<uint32_t>, std::vector<uint32_t>> groups;
    for (size_t x = edges.container_offsets[d]; x < edges.container_offsets[d + 1]; ++x) {
      if (!holdout_.hidden[x]) continue;
      const auto contexts = with_contexts ? ContextsOf(catalog_, x) : std::vector<uint32_t>();
      if (with_contexts && contexts.empty()) continue;
      for (const VertexId v : edges.edge(x)) {
        const Meaning& meaning = catalog_.meanings[v];
        if (meaning.kind == Meaning::kItem && !kept_.holders[meaning.row].empty()) {
          groups[contexts].push_back(meaning.item);
        }
      }
    }
    uint64_t number = 0;
    for (auto& [contexts, items] : groups) {
      asked.push_back({Combine(Combine(seed_, d), number++), d, contexts, std::move(items)});
    }
    if (asked.size() > 4 * most) keep_first();
  }
  keep_first();

  Questions questions;
  for (Asked& each : asked) {
    Query query{&kept_.histories, each.container, each.container, std::move(each.contexts)};
    const uint64_t draw = Mix(each.draw);
    if (draw % kShortenedOneIn == 0) Shorten(query, (size_t{1} << (draw >> 32) % 5) / 2, pool);
    // Queries may give only some of the contexts.
    if (query.contexts.size() > 1 && (draw >> 16) % 4 == 0) {
      query.contexts[(draw >> 40) % query.contexts.size()] = kNone;
    }
    questions.queries.push_back(std::move(query));
    questions.answers.values.insert(questions.answers.values.end(), each.items.begin(),
                                    each.items.end());
    questions.answers.EndRow();
  }
  return questions;
}

void Examiner::Shorten(Query& query, size_t length, ProcessorPool& pool) {
  const Batch& edges = catalog_.ledger.edges;
  std::vector<size_t> order;
  for (size_t x = edges.container_offsets[query.self]; x < edges.container_offsets[query.self + 1];
       ++x) {
    if (holdout_.weights[x] > 0 && HasItem(catalog_, x)) order.push_back(x);
  }
  std::ranges::stable_sort(order, {},
                           [&](size_t x) { return TimeOf(edges.edge(x), catalog_.meanings); });
  Batch end{.edge_offsets = {0}};
  for (const size_t x : std::span(order).last(std::min(length, order.size()))) {
    AppendEdge(edges.edge(x), holdout_.weights[x], end);
  }
  end.container_offsets.push_back(static_cast<uint32_t>(end.num_edges()));
  query.histories = &shortened_;
  query.index = shortened_.size();
  shortened_.Add(end, end.weights, catalog_.meanings, catalog_, kept_.clock, pool);
}

}  // namespace transartm::recommend
