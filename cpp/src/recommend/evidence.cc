#include "recommend/evidence.h"

#include <algorithm>
#include <cmath>

#include "recommend/roles.h"
#include "recommend/top_n.h"

namespace transartm::recommend {
namespace {

// Shares count from about this fraction of an average item's on.
constexpr double kLeastShare = 0.1f;
// Limits on the work of one query.
constexpr size_t kMostHolders = 2000;  // of one trait
constexpr size_t kMostNeighbours = 300;
constexpr size_t kMostEvents = 2000;  // of one neighbour
constexpr size_t kMostVotes = 100'000;
constexpr size_t kMostUses = 5000;            // of one context
constexpr size_t kMostContextItems = 20'000;  // of all the contexts of one history
// An item so many steps before the end of the query is half as good a match as the last.
constexpr float kHalvingLag = 5;
// By how much a match counts less with each step along a neighbour's sequence.
constexpr float kNearDecay = 0.7f;
constexpr float kFarDecay = 0.95f;

template <typename Value>
std::span<const Value> Last(std::span<const Value> values, size_t count) {
  return values.last(std::min(count, values.size()));
}

// Evenly spread values, at most `most` of them.
template <typename Value, typename Visit>
void ForSome(std::span<const Value> values, size_t most, Visit visit) {
  const size_t step = values.size() / (most + 1) + 1;
  for (size_t i = 0; i < values.size(); i += step) visit(values[i]);
}

}  // namespace

Evidence::Evidence(const Catalog& catalog, const Counts& counts)
    : catalog_(catalog),
      counts_(counts),
      similarities_(counts.histories.size()),
      by_row_(catalog.num_rows()) {}

const Inputs& Evidence::Gather(const Query& query, const float* topic_scores) {
  inputs_.columns.clear();
  inputs_.default_weights.clear();
  inputs_.constants.clear();
  used_rows_ = 0;
  AddShares(topic_scores, 1, 0.3f);
  for (size_t k = 0; k < counts_.popularity.rows(); ++k) {
    AddShares(counts_.popularity.data(k), 1, k == 0 ? 0.1f : 0);
  }
  AddOwn(query);
  AddParents(query, topic_scores);
  FindNeighbours(query, false);
  AddVotes(2);
  AddRegression(inputs_.columns.back());
  for (size_t slot = 0; slot < catalog_.num_contexts; ++slot) AddContext(query, slot);
  if (IsSequential(catalog_.settings)) {
    FindNeighbours(query, true);
    AddSequenceNeighbours(query);
  }
  AddVotes(4);
  return inputs_;
}

float* Evidence::NewRow() {
  if (used_rows_ == rows_.size()) rows_.emplace_back(1, PaddedItems(catalog_.num_items()));
  Matrix& row = rows_[used_rows_++];
  std::ranges::fill(row[0], 0.f);
  return row.data();
}

void Evidence::AddShares(const float* values, double total, float default_weight) {
  const double scale = static_cast<double>(catalog_.num_items()) / kLeastShare / (total + 1e-12);
  AddCounts(values, static_cast<float>(scale), default_weight);
}

void Evidence::AddCounts(const float* values, float scale, float default_weight) {
  inputs_.columns.push_back({values, scale});
  // From an exponent of the value to a factor on its RoughLog.
  inputs_.default_weights.push_back(default_weight * 4 * std::log(2.f));
}

void Evidence::AddConstant(double count) {
  inputs_.constants.push_back(static_cast<float>(std::log2(1 + count) / 4));
}

// What the container itself has had: ever, lately, and in other types of transaction.
void Evidence::AddOwn(const Query& query) {
  const std::span<const Event> events = query.events();
  float* ever = NewRow();
  own_items_.clear();
  for (const Event& event : events) {
    if (ever[event.item] == 0) own_items_.push_back(event.item);
    ever[event.item] += event.weight;
  }
  AddCounts(ever, 16, 0.2f);
  AddConstant(static_cast<double>(events.size()));
  AddConstant(static_cast<double>(own_items_.size()));
  if (IsSequential(catalog_.settings)) {
    float* lately = NewRow();
    for (const Event& event : events) lately[event.item] += event.weight * std::exp(-6 * event.age);
    AddCounts(lately, 64);
  }
  float* elsewhere = NewRow();
  if (query.histories) {
    for (const auto& [item, weight] : query.histories->items_of_other_types[query.index]) {
      elsewhere[item] += weight;
    }
  }
  AddCounts(elsewhere, 16, 0.2f);
}

// The share of each item's parent in the history, in its end, in the topic score and in all data.
void Evidence::AddParents(const Query& query, const float* topic_scores) {
  const std::span<const Event> events = query.events();
  const size_t items = catalog_.num_items();
  for (const Catalog::Parents& parents : catalog_.parents) {
    const auto add = [&](auto count) {
      by_parent_.assign(parents.size, 0);
      count([&](size_t item, float amount) { by_parent_[parents.of_item[item]] += amount; });
      float* row = NewRow();
      for (size_t i = 0; i < items; ++i) row[i] = by_parent_[parents.of_item[i]];
      const double total = std::accumulate(by_parent_.begin(), by_parent_.end(), 1e-12);
      AddCounts(row, static_cast<float>(static_cast<double>(parents.size) / kLeastShare / total));
    };
    for (const float rate : {0.f, 8.f}) {
      add([&](auto to) {
        for (const Event& event : events)
          to(event.item, event.weight * std::exp(-rate * event.age));
      });
    }
    for (const float* values : {topic_scores, counts_.popularity.data()}) {
      add([&](auto to) {
        for (size_t i = 0; i < items; ++i) to(i, values[i]);
      });
    }
  }
}

// A cosine in which rare traits count more.
void Evidence::FindNeighbours(const Query& query, bool recent) {
  similarities_.Clear();
  neighbours_.clear();
  double best_possible = 1e-12;
  if (query.histories) {
    for (const auto& [row, recency] : query.histories->traits[query.index]) {
      const std::span<const uint32_t> holders = counts_.holders[row];
      const float weight =
          (recent ? recency : 1) / std::sqrt(static_cast<float>(holders.size() + 1));
      best_possible += weight;
      ForSome(holders, kMostHolders,
              [&](uint32_t d) { similarities_.Add(d, weight * counts_.inverse_lengths[d]); });
    }
    best_possible *= 1 / std::sqrt(query.histories->traits[query.index].size() + 1.0);
  }
  for (const uint32_t d : similarities_.ids()) {
    if (d != query.self) neighbours_.push_back({d, similarities_[d]});
  }
  const auto end = neighbours_.begin() + std::min(neighbours_.size(), kMostNeighbours);
  std::ranges::nth_element(neighbours_, end, kHeavier);
  neighbours_.erase(end, neighbours_.end());
  std::ranges::sort(neighbours_, kHeavier);

  const float top = neighbours_.empty() ? 0 : neighbours_[0].weight;
  size_t kept = 0;
  for (size_t votes = 0; kept < neighbours_.size() && votes < kMostVotes; ++kept) {
    votes += std::min(kMostEvents, counts_.histories.events[neighbours_[kept].id].size());
    neighbours_[kept].weight /= top;
  }
  neighbours_.resize(kept);
  AddConstant(100 * top / best_possible);
}

void Evidence::AddVotes(float power) {
  float* votes = NewRow();
  double total = 0;
  for (const auto& [d, similarity] : neighbours_) {
    const float weight = std::pow(similarity, power);
    const std::span<const uint32_t> items = Last(counts_.items[d], kMostEvents);
    for (const uint32_t item : items) votes[item] += weight;
    total += weight * static_cast<double>(items.size());
  }
  AddShares(votes, total);
}

// The votes again, with half of those of the popular items shared out by the regression.
void Evidence::AddRegression(simd::Column votes) {
  float* row = NewRow();
  std::copy_n(votes.values, catalog_.num_items(), row);
  const std::vector<uint32_t>& items = counts_.regression.items();
  counts_.regression.Predict(own_items_, predictions_);
  double voted = 0, predicted = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    voted += row[items[i]];
    predicted += predictions_[i];
  }
  for (size_t i = 0; i < items.size() && predicted > 0; ++i) {
    row[items[i]] = (row[items[i]] + static_cast<float>(predictions_[i] * voted / predicted)) / 2;
  }
  AddCounts(row, votes.scale, 0.6f);
}

// What stands near, after and before the query's items in the sequences of similar containers.
void Evidence::AddSequenceNeighbours(const Query& query) {
  float* wanted = NewRow();
  const std::span<const Event> own = query.events();
  for (size_t e = 0; e < own.size(); ++e) {
    const size_t holders = counts_.holders[catalog_.item_rows[own[e].item]].size();
    wanted[own[e].item] = kHalvingLag / (kHalvingLag + static_cast<float>(own.size() - 1 - e)) /
                          std::sqrt(static_cast<float>(holders + 1));
  }
  float *near = NewRow(), *after = NewRow(), *before = NewRow();
  double near_total = 0, after_total = 0, before_total = 0;
  for (const auto& [d, similarity] : neighbours_) {
    const std::span<const Event> events = Last(counts_.histories.events[d], kMostEvents);
    matches_.resize(events.size());
    for (size_t e = 0; e < events.size(); ++e) matches_[e] = similarity * wanted[events[e].item];
    const auto spread = [&](size_t e, ptrdiff_t step, float* far, double& far_total) {
      float close = 0, distant = 0, close_sum = 0, distant_sum = 0;
      for (; e < events.size(); e += step) {
        near[events[e].item] += close;
        far[events[e].item] += distant;
        close_sum += close;
        distant_sum += distant;
        close = close * kNearDecay + matches_[e];
        distant = distant * kFarDecay + matches_[e];
      }
      near_total += close_sum;
      far_total += distant_sum;
    };
    spread(0, 1, after, after_total);
    spread(events.size() - 1, -1, before, before_total);
  }
  AddShares(near, near_total);
  AddShares(after, after_total);
  AddShares(before, before_total);
  AddConstant(10 * near_total);
}

void Evidence::AddContext(const Query& query, size_t slot) {
  const std::span<const Event> events = query.events();
  const auto context_of = [&](size_t e) {
    const size_t event = query.histories->events.offsets[query.index] + e;
    return query.histories->contexts[event * catalog_.num_contexts + slot];
  };
  by_row_.Clear();
  for (size_t e = 0; e < events.size(); ++e) {
    if (context_of(e) != kNone) by_row_.Add(context_of(e), 1);
  }
  std::vector<Weighted> own_contexts;
  by_row_.MoveTo(own_contexts);
  const auto usual_in = [&](const Weighted& context) {
    const std::span<const Weighted> items = counts_.context_items[context.id];
    const double share = context.weight / static_cast<double>(events.size());
    return items.first(std::min<size_t>(items.size(), 8 + share * kMostContextItems));
  };
  // What anybody has in the container's contexts.
  float* usual = NewRow();
  for (const Weighted& context : own_contexts) {
    for (const auto& [item, share] : usual_in(context)) usual[item] += context.weight * share;
  }
  AddShares(usual, static_cast<double>(events.size()));
  AddConstant(static_cast<double>(own_contexts.size()));
  if (query.contexts.empty()) return;

  // In the given context: what anybody has, and what similar containers have.
  const uint32_t given = query.contexts[slot];
  float *by_all = NewRow(), *by_similar = NewRow();
  double similar_total = 0;
  if (given != kNone) {
    for (const auto& [item, share] : counts_.context_items[given]) by_all[item] = share;
    ForSome(counts_.uses[given], kMostUses, [&](const Counts::Use& use) {
      if (use.container == query.self) return;
      const float weight = similarities_[use.container] * similarities_[use.container];
      by_similar[use.item] += weight;
      similar_total += weight;
    });
  }
  AddShares(by_all, 1, 0.3f);
  AddShares(by_similar, similar_total);
  AddConstant(given == kNone ? 0 : static_cast<double>(counts_.uses[given].size()));

  // What the container has in that very context, and in those where people have the same items.
  float *in_same = NewRow(), *in_similar = NewRow(), *in_closest = NewRow();
  float closest = 0;
  if (given != kNone) {
    for (const Weighted& context : own_contexts) {
      float product = 0;
      for (const auto& [item, share] : usual_in(context)) product += share * by_all[item];
      if (product == 0) continue;
      by_row_.Add(context.id,
                  product / counts_.context_lengths[context.id] / counts_.context_lengths[given]);
      closest = std::max(closest, by_row_[context.id]);
    }
  }
  double similar_sum = 0, closest_sum = 0;
  for (size_t e = 0; e < events.size(); ++e) {
    const uint32_t row = context_of(e);
    if (row == kNone || by_row_[row] == 0) continue;
    const float cosine = by_row_[row] / closest, sharp = std::pow(cosine, 6.f);
    in_same[events[e].item] += row == given ? events[e].weight : 0;
    in_similar[events[e].item] += cosine * cosine;
    in_closest[events[e].item] += sharp;
    similar_sum += cosine * cosine;
    closest_sum += sharp;
  }
  AddCounts(in_same, 16);
  AddShares(in_similar, similar_sum);
  AddShares(in_closest, closest_sum);
  AddConstant(30 * closest * closest);
}

}  // namespace transartm::recommend
