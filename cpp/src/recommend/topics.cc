#include "recommend/topics.h"

#include <algorithm>

namespace transartm::recommend {
namespace {

// A topic with less of a start's theta than this, times the number of topics, is left out.
constexpr float kLeastShare = 0.1f;
// What the oldest transactions weigh in theta, beside the 1 that recency adds to the latest.
constexpr float kLastingWeight = 0.3f;

std::vector<Reason> Largest(const std::vector<float>& parts, size_t count) {
  const double total = std::accumulate(parts.begin(), parts.end(), 0.0);
  std::vector<Reason> reasons;
  for (const auto& [id, part] : TopN(parts, count)) {
    if (part > 0) reasons.push_back({id, static_cast<float>(part / total)});
  }
  return reasons;
}

}  // namespace

Topics::Topics(const Catalog& catalog, Starts all, ProcessorPool& pool)
    : starts(std::move(all)),
      row_of(KnownRows(catalog, starts[0]->raised.rows())),
      panels(
          catalog.num_items(), starts.size() * per_start(),
          [&](size_t item, float* row) {
            for (size_t s = 0; s < starts.size(); ++s) {
              starts[s]->GetPhi(catalog.item_rows[item], row + s * per_start());
            }
          },
          pool) {}

TopicInference::TopicInference(const Catalog& catalog, const Topics& topics, ProcessorPool& pool)
    : catalog_(catalog),
      topics_(topics),
      solver_(topics.per_start(), topics.row_of, pool),
      theta_(topics.starts.size(), topics.per_start()),
      raised_theta_(theta_),
      phi_(1, topics.per_start()) {}

void TopicInference::Open(const Query& query, size_t start) {
  solver_.Open(*topics_.starts[start], query.histories->edges, query.index, weights_.data());
}

void TopicInference::InferHistory(const Query& query) {
  if (inferred_ == std::pair(query.histories, query.index)) return;
  inferred_.emplace(query.histories, query.index);
  if (query.histories) {
    const Batch& edges = query.histories->edges;
    weights_.clear();
    for (size_t x = edges.container_offsets[query.index];
         x < edges.container_offsets[query.index + 1]; ++x) {
      weights_.push_back(edges.weights[x] * (kLastingWeight + query.histories->edge_recency[x]));
    }
  }
  for (size_t s = 0; s < theta_.rows(); ++s) {
    if (!query.histories) {
      std::ranges::fill(theta_[s], 1 / static_cast<float>(theta_.columns()));
      continue;
    }
    Open(query, s);
    solver_.Infer(raised_theta_.data(s));
    std::copy_n(solver_.theta(), theta_.columns(), theta_.data(s));
  }
}

void TopicInference::Infer(const Query& query, float* theta) {
  InferHistory(query);
  const size_t size = theta_.columns();
  for (size_t s = 0; s < theta_.rows(); ++s) {
    const std::span<float> part(theta + s * size, size);
    std::ranges::copy(theta_[s], part.begin());
    for (const uint32_t row : query.contexts) {
      topics_.starts[s]->GetPhi(row, phi_.data());
      Condition(part, phi_.data());
    }
    float total = 0;
    for (float& share : part) {
      if (share * static_cast<float>(size) < kLeastShare) share = 0;
      total += share;
    }
    for (float& share : part) share /= total * static_cast<float>(theta_.rows());
  }
}

Rows<Weighted> TopicInference::Sources(const Query& query, const float* theta,
                                       std::vector<uint32_t>& items) {
  if (query.events().empty()) return {std::vector<size_t>(topics_.panels.topics() + 1)};
  InferHistory(query);
  for (const Event& event : query.events()) items.push_back(event.item);
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  // The position in `items` of each edge's item, which is its last vertex. Rows rise with items.
  const Batch& edges = query.histories->edges;
  std::vector<uint32_t> positions;
  for (size_t i = 0; i < weights_.size(); ++i) {
    const uint32_t row = edges.edge(edges.container_offsets[query.index] + i).back();
    const auto row_of = [&](uint32_t item) { return catalog_.item_rows[item]; };
    const auto found = std::ranges::lower_bound(items, row, {}, row_of);
    const bool is_item = found != items.end() && row_of(*found) == row;
    positions.push_back(is_item ? static_cast<uint32_t>(found - items.begin()) : kNone);
  }

  Rows<Weighted> sources;
  std::vector<float> ratios(weights_.size());
  std::vector<int32_t> shifts(weights_.size());
  for (size_t s = 0; s < theta_.rows(); ++s) {
    Open(query, s);
    solver_.Evaluate(raised_theta_.data(s), ratios.data(), shifts.data());
    for (size_t t = 0; t < theta_.columns(); ++t, sources.EndRow()) {
      if (theta[s * theta_.columns() + t] == 0) continue;
      const size_t first = sources.values.size();
      float total = 0;
      solver_.ForEachSegment([&](const simd::Segment& segment, size_t at) {
        for (size_t i = 0; i < segment.count; ++i) {
          const float part = ratios[at + i] * segment.rows[i][t] * raised_theta_[s][t];
          total += part;
          if (positions[at + i] != kNone && part > 0) {
            sources.values.push_back({positions[at + i], part});
          }
        }
      });
      for (size_t i = first; i < sources.values.size(); ++i) sources.values[i].weight /= total;
    }
  }
  return sources;
}

void TopicInference::Explain(const Query& query, const float* theta, size_t count, Answer& answer) {
  std::vector<uint32_t> items;
  const Rows<Weighted> sources = Sources(query, theta, items);
  std::vector<float> by_topic(topics_.panels.topics()), by_item;
  for (const Weighted& recommended : answer.items) {
    by_item.assign(items.size(), 0);
    for (size_t t = 0; t < by_topic.size(); ++t) {
      by_topic[t] = theta[t] == 0 ? 0 : theta[t] * topics_.panels.At(recommended.id, t);
      for (const auto& [position, share] : sources[t]) by_item[position] += by_topic[t] * share;
    }
    answer.topics.push_back(Largest(by_topic, count));
    answer.history.push_back(Largest(by_item, count));
    for (Reason& reason : answer.history.back()) reason.id = items[reason.id];
  }
}

}  // namespace transartm::recommend
