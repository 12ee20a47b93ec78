#include "recommend/histories.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <unordered_map>

#include "base/hash.h"
#include "recommend/roles.h"

namespace transartm::recommend {
namespace {

constexpr double kEarliest = std::numeric_limits<double>::lowest();
// An edge's recency falls by e for each such share of the container that follows it.
constexpr float kRecentShare = 0.3f;

// 1 for 1, and positive for any positive weight.
float Damped(double weight) { return std::max(1e-6f, static_cast<float>(std::log2(1 + weight))); }

// Reads one container after another into histories.
class Reader {
 public:
  Reader(std::span<const Meaning> meanings, const Catalog& catalog, Histories& out)
      : meanings_(meanings), catalog_(catalog), out_(out) {}

  void AddEdge(std::span<const VertexId> edge, float weight, float age, float recency) {
    rows_.clear();
    contexts_.assign(catalog_.num_contexts, kNone);
    for (const VertexId v : edge) {
      const Meaning& meaning = meanings_[v];
      if (meaning.kind == Meaning::kContext) {
        if (meaning.slot < contexts_.size()) contexts_[meaning.slot] = meaning.row;
      } else if (meaning.kind == Meaning::kOther) {
        traits_.push_back({meaning.row, 1});
        if (meaning.item != kNone) {
          out_.items_of_other_types.values.push_back({meaning.item, Damped(weight)});
        }
      } else {
        continue;
      }
      rows_.push_back(meaning.row);
    }
    // A basket becomes an edge for each of its items.
    bool has_item = false;
    for (const VertexId v : edge) {
      const Meaning& meaning = meanings_[v];
      if (meaning.kind != Meaning::kItem) continue;
      has_item = true;
      out_.events.values.push_back({meaning.item, Damped(weight), age});
      out_.contexts.insert(out_.contexts.end(), contexts_.begin(), contexts_.end());
      traits_.push_back({meaning.row, recency});
      rows_.push_back(meaning.row);
      Merge(weight, recency);
      rows_.pop_back();
    }
    if (!has_item && !rows_.empty()) Merge(weight, 1);
  }

  void EndContainer() {
    for (size_t i = 0; i < sums_.size(); ++i) {
      out_.edges.weights[out_.edges.container_offsets.back() + i] = Damped(sums_[i]);
    }
    out_.edges.container_offsets.push_back(static_cast<uint32_t>(out_.edges.num_edges()));
    std::ranges::sort(traits_, [](const Weighted& a, const Weighted& b) {
      return a.id < b.id || (a.id == b.id && a.weight > b.weight);
    });
    std::ranges::unique_copy(traits_, std::back_inserter(out_.traits.values), {}, &Weighted::id);
    out_.traits.EndRow();
    out_.events.EndRow();
    out_.items_of_other_types.EndRow();
    traits_.clear();
    sums_.clear();
    places_ = {};
  }

 private:
  void Merge(float weight, float recency) {
    uint64_t key = 0;
    for (const uint32_t row : rows_) key = Combine(key, row);
    const auto [place, is_new] = places_.try_emplace(key, sums_.size());
    if (is_new) {
      AppendEdge(rows_, 0, out_.edges);
      out_.edge_recency.push_back(0);
      sums_.push_back(0);
    }
    sums_[place->second] += weight;
    out_.edge_recency[out_.edges.container_offsets.back() + place->second] = recency;
  }

  std::span<const Meaning> meanings_;
  const Catalog& catalog_;
  Histories& out_;
  std::vector<uint32_t> rows_, contexts_;
  std::vector<Weighted> traits_;
  std::unordered_map<uint64_t, size_t> places_;  // in sums_, by the hash of an edge's rows
  std::vector<double> sums_;
};

}  // namespace

double TimeOf(std::span<const VertexId> edge, std::span<const Meaning> meanings) {
  for (const VertexId v : edge) {
    if (meanings[v].kind == Meaning::kTime) return meanings[v].time;
  }
  return kEarliest;
}

Clock::Clock(const Catalog& catalog, std::span<const float> weights) {
  std::vector<double> occurrences(catalog.meanings.size());
  for (size_t x = 0; x < weights.size(); ++x) {
    for (const VertexId v : catalog.ledger.edges.edge(x)) occurrences[v] += weights[x] > 0;
  }
  std::map<double, double> counts;
  double total = 0;
  for (VertexId v = 0; v < occurrences.size(); ++v) {
    if (catalog.meanings[v].kind != Meaning::kTime || occurrences[v] == 0) continue;
    counts[catalog.meanings[v].time] += occurrences[v];
    total += occurrences[v];
  }
  ages_.push_back(1);
  double later = total;
  for (const auto& [time, count] : counts) {
    times_.push_back(time);
    ages_.push_back(static_cast<float>((later -= count) / total));
  }
}

float Clock::Age(double time) const {
  return ages_[std::ranges::upper_bound(times_, time) - times_.begin()];
}

void Histories::Add(const Batch& batch, std::span<const float> weights,
                    std::span<const Meaning> meanings, const Catalog& catalog, const Clock& clock,
                    ProcessorPool& pool) {
  const bool timed = !catalog.settings.time.empty(), sequential = IsSequential(catalog.settings);
  const auto has_item = [&](size_t x) {
    return std::ranges::any_of(batch.edge(x),
                               [&](VertexId v) { return meanings[v].kind == Meaning::kItem; });
  };
  Reader reader(meanings, catalog, *this);
  std::vector<std::pair<double, size_t>> order;
  for (size_t d = 0; d + 1 < batch.container_offsets.size(); ++d) {
    pool.CheckStop();
    order.clear();
    size_t total = 0;
    for (size_t x = batch.container_offsets[d]; x < batch.container_offsets[d + 1]; ++x) {
      if (weights[x] == 0) continue;
      order.emplace_back(TimeOf(batch.edge(x), meanings), x);
      total += has_item(x);
    }
    if (timed) std::ranges::sort(order);
    size_t later = total;
    for (const auto& [time, x] : order) {
      later -= has_item(x);
      const float share = static_cast<float>(later) / static_cast<float>(total + 1);
      reader.AddEdge(batch.edge(x), weights[x], timed ? clock.Age(time) : share,
                     sequential ? std::exp(-share / kRecentShare) : 1);
    }
    reader.EndContainer();
  }
}

}  // namespace transartm::recommend
