#include "transartm/scores/coherence.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/memory.h"
#include "base/settings.h"
#include "interfaces/counterparts.h"
#include "scores/pair_counts.h"

namespace transartm {
namespace {

constexpr double kEpsilon = 1e-12;

void CheckWindow(CoherenceWindow window) {
  if (window.size != 0) RequireRange("window", static_cast<double>(window.size), 2, 1e6);
}

double OfPair(CoherenceMeasure measure, double first, double second, double both) {
  if (measure == CoherenceMeasure::kUMass) return std::log((both + kEpsilon) / first);
  if (both == 1) return 0;  // vertices that are everywhere tell nothing of each other
  return std::log((both + kEpsilon) / (first * second)) / -std::log(both + kEpsilon);
}

// By vertex id of the collection.
std::vector<uint32_t> SlotsOfVertices(const std::map<std::string_view, uint32_t>& slots_by_name,
                                      const Block& block, const Vocabulary& vocabulary) {
  const std::vector<BlockId> blocks = CounterpartsOf(block, vocabulary);
  if (blocks.empty()) {
    throw InvalidArgument("coherence: the collection has no modality " + Quote(block.modality) +
                          ", only " + QuoteList(vocabulary.Modalities()));
  }
  std::vector<uint32_t> by_block(vocabulary.blocks().size(), kIgnored);
  for (const BlockId each : blocks) by_block[each] = kUnlisted;
  std::vector<uint32_t> slots(vocabulary.size());
  for (VertexId vertex = 0; vertex < slots.size(); ++vertex) {
    slots[vertex] = by_block[vocabulary.block_of(vertex)];
  }
  for (const BlockId each : blocks) {
    for (const auto& [name, slot] : slots_by_name) {
      if (const std::optional<VertexId> vertex = vocabulary.Find(each, name)) slots[*vertex] = slot;
    }
  }
  return slots;
}

}  // namespace

CoherenceWindow CoherenceWindow::From(const Parameters& parameters) {
  return {parameters.Count("window", 0), parameters.Flag("as_gensim")};
}

ListCoherence MeasureCoherence(std::span<const std::vector<std::string>> lists, const Block& block,
                               const Collection& data, CoherenceMeasure measure,
                               CoherenceWindow window, const Monitor& monitor) {
  CheckWindow(window);
  if (window.size != 0 && !data.ordered()) {
    throw InvalidArgument("coherence with a window needs a collection read with keep_order");
  }
  double num_pairs = 0;
  for (const auto& list : lists) num_pairs += std::pow(static_cast<double>(list.size()), 2) / 2;
  RequireMemory(num_pairs * 24, "the pairs of vertices for coherence");

  std::map<std::string_view, uint32_t> slots_by_name;
  std::vector<std::vector<uint32_t>> slot_lists;
  std::vector<SlotPair> pairs;
  for (const auto& list : lists) {
    std::vector<uint32_t>& slots = slot_lists.emplace_back();
    for (const std::string& name : list) {
      const uint32_t slot = slots_by_name.emplace(name, slots_by_name.size()).first->second;
      if (std::ranges::count(slots, slot) > 0) {
        throw InvalidArgument("coherence: a list holds " + Quote(name) + " twice");
      }
      for (const uint32_t earlier : slots) pairs.emplace_back(earlier, slot);
      slots.push_back(slot);
    }
  }
  const ListedPairCounts counts =
      CountListedPairs(data, SlotsOfVertices(slots_by_name, block, data.vocabulary()),
                       slots_by_name.size(), pairs, window, monitor);

  const auto share = [&](uint64_t count) {
    return static_cast<double>(count) / static_cast<double>(counts.units);
  };
  const double lowest = measure == CoherenceMeasure::kNpmi ? -1 : std::log(kEpsilon);
  ListCoherence result;
  size_t pair = 0;
  for (const std::vector<uint32_t>& slots : slot_lists) {
    double sum = 0, num_known = 0, num_missing = 0;
    for (size_t later = 0; later < slots.size(); ++later) {
      const uint64_t second = counts.by_slot[slots[later]];
      num_missing += second == 0;
      for (size_t earlier = 0; earlier < later; ++earlier, ++pair) {
        const uint64_t first = counts.by_slot[slots[earlier]];
        if (first == 0 || second == 0) continue;
        sum += OfPair(measure, share(first), share(second), share(counts.by_pair[pair]));
        ++num_known;
      }
    }
    result.values.push_back(num_known > 0 ? sum / num_known : lowest);
    result.missing_shares.push_back(
        slots.empty() ? 0 : num_missing / static_cast<double>(slots.size()));
  }
  return result;
}

Coherence::Coherence(std::string kind, CoherenceMeasure measure, ScoreOptions options,
                     TopListOptions top, CoherenceWindow window)
    : TopListScore(std::move(kind), std::move(options), top), measure_(measure), window_(window) {
  CheckWindow(window);
}

void Coherence::Describe(Parameters& parameters) const {
  TopListScore::Describe(parameters);
  parameters.Set("window", static_cast<double>(window_.size));
  parameters.Set("as_gensim", window_.as_gensim);
}

TopicTable::Columns Coherence::EvaluateTopics(const BlockContext& context) const {
  ListCoherence result =
      MeasureCoherence(Lists(context), context.model.layout->vocabulary->blocks()[context.block],
                       context.source->collection, measure_, window_, context.source->monitor);
  return {{"", std::move(result.values)}, {"missing_share", std::move(result.missing_shares)}};
}

}  // namespace transartm
