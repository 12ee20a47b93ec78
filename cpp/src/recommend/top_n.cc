#include "recommend/top_n.h"

#include <algorithm>
#include <unordered_map>

#include "base/memory.h"
#include "base/text.h"
#include "simd/kernels.h"
#include "simd/ranking_kernels.h"
#include "transartm/error.h"

namespace transartm::recommend {
namespace {

using simd::kPanelItems;
using simd::kPanelQueries;

// The queries of a block share one reading of the panels.
constexpr size_t kMostBlockQueries = 96;
constexpr size_t kMostBlockBytes = 24 << 20;

size_t RoundUp(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

// The topics that any of kPanelQueries queries has, with the weight of each query.
struct Group {
  std::vector<uint32_t> topics;
  std::vector<float> weights;
};

Group GroupAt(const Matrix& theta, size_t first) {
  Group group;
  for (uint32_t t = 0; t < theta.columns(); ++t) {
    float weights[kPanelQueries];
    for (size_t q = 0; q < kPanelQueries; ++q) weights[q] = theta[first + q][t];
    if (std::ranges::max(weights) == 0) continue;
    group.topics.push_back(t);
    group.weights.insert(group.weights.end(), weights, weights + kPanelQueries);
  }
  return group;
}

void KeepBest(std::vector<Weighted>& items, size_t n) {
  if (items.size() <= n) return;
  std::ranges::nth_element(items, items.begin() + static_cast<ptrdiff_t>(n) - 1, kHeavier);
  items.resize(n);
}

}  // namespace

size_t PaddedItems(size_t items) { return RoundUp(items, kPanelItems); }

ItemPanels::ItemPanels(size_t items, size_t topics, const std::function<void(size_t, float*)>& fill,
                       ProcessorPool& pool)
    : items_(items),
      topics_(topics),
      panels_(PaddedItems(items) / kPanelItems * topics, kPanelItems) {
  std::vector<Matrix> buffers(pool.size());
  pool.Run(PaddedItems(items) / kPanelItems, [&](size_t panel, size_t worker) {
    Matrix& rows = buffers[worker];
    if (rows.empty()) rows = Matrix(kPanelItems, topics + Matrix::kRowMultiple);
    const size_t count = std::min(kPanelItems, items - panel * kPanelItems);
    for (size_t i = 0; i < count; ++i) fill(panel * kPanelItems + i, rows.data(i));
    for (size_t t = 0; t < topics; ++t) {
      float* out = panels_.data(panel * topics + t);
      for (size_t i = 0; i < count; ++i) out[i] = rows.data(i)[t];
    }
  });
}

float ItemPanels::At(size_t item, size_t topic) const {
  return panels_[item / kPanelItems * topics_ + topic][item % kPanelItems];
}

void ItemPanels::Score(size_t num_queries, const Infer& infer, const Use& use,
                       ProcessorPool& pool) const {
  if (num_queries == 0) return;
  const size_t padded = PaddedItems(items_);
  const size_t block = RoundUp(std::min({kMostBlockQueries, kMostBlockBytes / (4 * padded) + 1,
                                         (num_queries + pool.size() - 1) / pool.size()}),
                               kPanelQueries);
  const auto multiply = simd::ActiveKernels().ranking.multiply_panel;
  std::vector<Matrix> buffers(pool.size());
  pool.Run((num_queries + block - 1) / block, [&](size_t task, size_t worker) {
    const size_t first = task * block, count = std::min(block, num_queries - first);
    Matrix theta(block, topics_);
    for (size_t q = 0; q < count; ++q) {
      pool.CheckStop();
      infer(first + q, worker, theta.data(q));
    }
    std::vector<Group> groups;
    for (size_t q = 0; q < count; q += kPanelQueries) groups.push_back(GroupAt(theta, q));

    Matrix& scores = buffers[worker];
    // The extra columns keep the rows out of each other's cache sets.
    if (scores.empty()) scores = Matrix(block, padded + Matrix::kRowMultiple);
    for (size_t item = 0; item < padded; item += kPanelItems) {
      pool.CheckStop();
      for (size_t g = 0; g < groups.size(); ++g) {
        multiply(panels_.data(item / kPanelItems * topics_), groups[g].topics.data(),
                 groups[g].weights.data(), groups[g].topics.size(),
                 scores.data(g * kPanelQueries) + item, scores.stride());
      }
    }
    for (size_t q = 0; q < count; ++q) {
      pool.CheckStop();
      use(first + q, worker, theta.data(q), scores.data(q));
    }
  });
}

std::vector<Weighted> TopN(std::span<const float> scores, size_t n,
                           const std::optional<std::vector<uint32_t>>& candidates) {
  std::vector<Weighted> best;
  if (n == 0) return best;
  float threshold = kExcluded;
  const auto offer = [&](size_t item) {
    best.push_back({static_cast<uint32_t>(item), scores[item]});
    if (best.size() / 2 < n) return;
    KeepBest(best, n);
    threshold = best.back().weight;
  };
  if (candidates) {
    for (const uint32_t item : *candidates) {
      if (scores[item] > threshold) offer(item);
    }
  } else {
    const auto find = simd::ActiveKernels().ranking.find_above;
    for (size_t i = 0; (i = find(scores.data(), i, scores.size(), threshold)) < scores.size();
         ++i) {
      offer(i);
    }
  }
  KeepBest(best, n);
  std::ranges::sort(best, kHeavier);
  best.shrink_to_fit();
  return best;
}

std::optional<std::vector<uint32_t>> FindCandidates(
    const RecommendOptions& options, const std::function<uint32_t(std::string_view)>& find,
    const Monitor& monitor) {
  if (!options.candidates) return std::nullopt;
  std::vector<uint32_t> items;
  std::vector<std::string> unknown;
  for (const std::string& name : *options.candidates) {
    const uint32_t item = find(name);
    item == kNone ? unknown.push_back(name) : items.push_back(item);
  }
  if (!unknown.empty()) {
    monitor.Warn("candidates: the model does not know " + QuoteList(unknown) +
                 ", which it cannot recommend");
  }
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items;
}

std::vector<uint32_t> FindGiven(const GivenVertex& given, size_t num_queries,
                                const std::function<uint32_t(std::string_view)>& find,
                                const Monitor& monitor) {
  if (given.names.size() != 1 && given.names.size() != num_queries) {
    throw InvalidArgument(
        "given: " + Quote(given.modality) + " needs one vertex, or one for each of the " +
        std::to_string(num_queries) + " queries, not " + std::to_string(given.names.size()));
  }
  std::vector<uint32_t> ids;
  std::vector<std::string> unknown;
  for (const std::string& name : given.names) {
    ids.push_back(name.empty() ? kNone : find(name));
    if (ids.back() == kNone && !name.empty()) unknown.push_back(name);
  }
  if (!unknown.empty()) {
    std::ranges::sort(unknown);
    unknown.erase(std::unique(unknown.begin(), unknown.end()), unknown.end());
    monitor.Warn("the model does not know the " + given.modality + " " + QuoteList(unknown) +
                 ", and recommends without that context");
  }
  if (ids.size() == 1) ids.resize(num_queries, uint32_t{ids[0]});
  return ids;
}

void Condition(std::span<float> theta, const float* phi) {
  double total = 0;
  for (size_t t = 0; t < theta.size(); ++t) total += double{theta[t]} * phi[t];
  if (total == 0) return;
  for (size_t t = 0; t < theta.size(); ++t) {
    theta[t] = static_cast<float>(double{theta[t]} * phi[t] / total);
  }
}

std::vector<Answer> RoomForAnswers(size_t queries, size_t n, size_t choices) {
  const size_t length = std::min(n, choices);
  RequireMemory(2.0 * sizeof(Weighted) * static_cast<double>(queries) * static_cast<double>(length),
                std::to_string(queries) + " lists of " + std::to_string(length) + " items");
  return std::vector<Answer>(queries);
}

Recommendations Collect(std::vector<Answer> answers, const std::string& modality,
                        const std::function<std::string_view(uint32_t)>& name_of) {
  Recommendations result{.modality = modality};
  std::unordered_map<uint32_t, uint32_t> positions;
  const auto position_of = [&](uint32_t item) {
    const auto [found, is_new] = positions.try_emplace(item, result.names.size());
    if (is_new) result.names.emplace_back(name_of(item));
    return found->second;
  };
  for (Answer& stored : answers) {
    Answer answer = std::move(stored);
    for (const auto& [item, score] : answer.items) {
      result.items.push_back(position_of(item));
      result.scores.push_back(score);
    }
    result.offsets.push_back(result.items.size());
    std::ranges::move(answer.topics, std::back_inserter(result.topics));
    for (std::vector<Reason>& reasons : answer.history) {
      for (Reason& reason : reasons) reason.id = position_of(reason.id);
      result.history.push_back(std::move(reasons));
    }
  }
  return result;
}

}  // namespace transartm::recommend
