#include "transartm/ranking_task.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "base/memory.h"
#include "base/text.h"
#include "data/collection_copier.h"
#include "data/target_block.h"

namespace transartm {
namespace {

void SortDistinct(std::vector<uint32_t>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

RankingTaskOptions Resolve(RankingTaskOptions options, const Vocabulary& train) {
  const Block& target =
      train.blocks()[TargetBlock(train, options.target, options.transaction_type, options.context)];
  options.target = target.modality;
  options.transaction_type = target.type;
  std::vector<std::string> others;
  for (const auto& [type, modality] : train.blocks()) {
    if (type == options.transaction_type && modality != options.target) others.push_back(modality);
  }
  for (const std::string& name : options.context) {
    if (name == options.target) throw InvalidArgument("context must not hold the target");
    IndexOfName("context", "modality of the type " + Quote(options.transaction_type), name, others);
  }
  if (std::set(options.context.begin(), options.context.end()).size() < options.context.size()) {
    throw InvalidArgument("context names a modality twice");
  }
  options.history = nullptr;
  return options;
}

}  // namespace

// Finds the items and contexts in one collection's transactions, and numbers new items.
class RankingTask::Reader {
 public:
  using Context = std::vector<std::string>;

  Reader(const Vocabulary& source, const RankingTaskOptions& options, Vocabulary& items)
      : source_(source),
        options_(options),
        items_(items),
        target_(source.FindBlock({options.transaction_type, options.target})) {
    for (const std::string& modality : options.context) {
      context_.push_back(source.FindBlock({options.transaction_type, modality}));
    }
  }

  void AppendItems(std::span<const VertexId> vertices, std::vector<uint32_t>& found) {
    for (const VertexId v : vertices) {
      if (source_.block_of(v) == target_) found.push_back(items_.Add(0, source_.name(v)));
    }
  }

  // The distinct items of each context.
  std::map<Context, std::vector<uint32_t>> Read(const ContainerView& container) {
    std::map<Context, std::vector<uint32_t>> found;
    for (size_t x = container.first_edge; x < container.last_edge; ++x) {
      const auto edge = container.batch.edge(x);
      if (std::ranges::any_of(edge, [&](VertexId v) { return source_.block_of(v) == target_; })) {
        AppendItems(edge, found[ContextOf(edge, container.id)]);
      }
    }
    for (auto& [context, items] : found) SortDistinct(items);
    return found;
  }

 private:
  Context ContextOf(std::span<const VertexId> edge, std::string_view id) const {
    Context names(context_.size());
    for (size_t c = 0; c < context_.size(); ++c) {
      for (const VertexId v : edge) {
        if (source_.block_of(v) != context_[c]) continue;
        if (!names[c].empty()) {
          throw InvalidArgument("context: a transaction of container " + Quote(id) +
                                " has several vertices of " + Quote(options_.context[c]));
        }
        names[c] = source_.name(v);
      }
    }
    return names;
  }

  const Vocabulary& source_;
  const RankingTaskOptions& options_;
  Vocabulary& items_;
  std::optional<BlockId> target_;
  std::vector<std::optional<BlockId>> context_;
};

RankingTask::RankingTask(const Collection& train, const Collection& test,
                         RankingTaskOptions options, const Monitor& monitor)
    : options_(Resolve(options, train.vocabulary())),
      history_(options.history ? *options.history : train) {
  items_.AddBlock({options_.transaction_type, options_.target});
  RankByPopularity(train, monitor);
  ReadQueries(test, monitor);
  ReadHistories(history_, monitor);
  DropSeen();
}

void RankingTask::RankByPopularity(const Collection& train, const Monitor& monitor) {
  Reader reader(train.vocabulary(), options_, items_);
  std::vector<uint64_t> counts;
  ForEachContainer(train, monitor, [&](const ContainerView& container) {
    const auto found = reader.Read(container);
    counts.resize(items_.size());
    for (const auto& [context, items] : found) {
      for (const uint32_t item : items) ++counts[item];
    }
  });
  popular_.resize(counts.size());
  std::iota(popular_.begin(), popular_.end(), 0);
  std::ranges::stable_sort(popular_, [&](uint32_t a, uint32_t b) { return counts[a] > counts[b]; });
}

void RankingTask::ReadQueries(const Collection& test, const Monitor& monitor) {
  Reader reader(test.vocabulary(), options_, items_);
  std::unordered_map<std::string, size_t> places;
  std::map<std::pair<size_t, Reader::Context>, size_t> query_places;
  ForEachContainer(test, monitor, [&](const ContainerView& container) {
    for (const auto& [context, items] : reader.Read(container)) {
      const auto [place, is_new] = places.emplace(container.id, containers_.size());
      if (is_new) containers_.push_back({.id = place->first});
      const size_t query =
          query_places.emplace(std::pair(place->second, context), queries_.size()).first->second;
      if (query == queries_.size()) queries_.push_back({place->second, context, {}});
      std::vector<uint32_t>& relevant = queries_[query].relevant;
      relevant.insert(relevant.end(), items.begin(), items.end());
    }
  });
  if (queries_.empty()) {
    throw InvalidArgument("the test data has no " + Quote(options_.target) +
                          " in a transaction of the type " + Quote(options_.transaction_type));
  }
}

void RankingTask::ReadHistories(const Collection& history, const Monitor& monitor) {
  std::unordered_map<std::string_view, Container*> by_id;
  for (Container& container : containers_) by_id[container.id] = &container;
  ForEachContainer(history, monitor, [&](const ContainerView& source) {
    const auto found = by_id.find(source.id);
    if (found == by_id.end()) return;
    Container& container = *found->second;
    for (size_t x = source.first_edge; x < source.last_edge; ++x) {
      const auto edge = source.batch.edge(x);
      container.weights.push_back(source.batch.weights[x]);
      container.vertices.insert(container.vertices.end(), edge.begin(), edge.end());
      container.edge_offsets.push_back(container.vertices.size());
    }
  });
  const auto strangers = static_cast<size_t>(
      std::ranges::count_if(containers_, [](const Container& c) { return c.weights.empty(); }));
  if (strangers == containers_.size()) {
    throw InvalidArgument("no test container, such as " + Quote(containers_[0].id) +
                          ", has a history: split within containers, or give history");
  }
  if (!options_.exclude_seen) return;
  Reader reader(history.vocabulary(), options_, items_);
  for (Container& container : containers_) {
    reader.AppendItems(container.vertices, container.seen);
    SortDistinct(container.seen);
  }
}

void RankingTask::DropSeen() {
  double total = 0, seen = 0, unknown = 0;
  for (Query& query : queries_) {
    SortDistinct(query.relevant);
    total += query.relevant.size();
    seen += std::erase_if(query.relevant, [&](uint32_t item) {
      return std::ranges::binary_search(containers_[query.container].seen, item);
    });
    unknown +=
        std::ranges::count_if(query.relevant, [&](uint32_t i) { return i >= popular_.size(); });
  }
  std::erase_if(queries_, [](const Query& query) { return query.relevant.empty(); });
  if (queries_.empty()) {
    throw InvalidArgument(
        "every test item is already in its container's history, so that "
        "exclude_seen leaves nothing to find");
  }
  seen_share_ = seen / total;
  unknown_share_ = unknown / (total - seen);
}

Collection RankingTask::Histories(size_t first, size_t max_edges, const Monitor& monitor) const {
  CollectionCopier copier({}, history_.ordered());
  copier.ReadFrom(history_.vocabulary());
  StopCheck stop_check(monitor);
  for (size_t query = first, edges = 0; query < queries_.size() && edges < max_edges; ++query) {
    stop_check();
    const Container& container = ContainerOf(query);
    copier.BeginContainer(container.id);
    const VertexId* vertices = container.vertices.data();
    for (size_t x = 0; x < container.weights.size(); ++x) {
      copier.AddEdge(
          {vertices + container.edge_offsets[x], vertices + container.edge_offsets[x + 1]},
          container.weights[x]);
    }
    edges += container.weights.size();
  }
  return copier.Finish(history_.metadata());
}

RankedLists RankingTask::MostPopular(size_t n, const Monitor& monitor) const {
  n = std::min(n, popular_.size());
  RequireMemory(4.0 * n * queries_.size(), "the ranked lists");
  RankedLists lists(queries_.size());
  StopCheck stop_check(monitor);
  for (size_t query = 0; query < lists.size(); ++query) {
    stop_check();
    for (auto item = popular_.begin(); item != popular_.end() && lists[query].size() < n; ++item) {
      if (!std::ranges::binary_search(ContainerOf(query).seen, *item))
        lists[query].push_back(*item);
    }
  }
  return lists;
}

RankingMeter RankingTask::Score(const RankedLists& lists, std::vector<size_t> ks,
                                const Monitor& monitor) const {
  if (lists.size() != queries_.size()) {
    throw InvalidArgument("there are " + std::to_string(lists.size()) + " ranked lists for " +
                          std::to_string(queries_.size()) + " queries");
  }
  RankingMeter meter(std::move(ks));
  StopCheck stop_check(monitor);
  for (size_t query = 0; query < lists.size(); ++query) {
    stop_check();
    std::vector<uint32_t> ranked = lists[query];
    std::erase_if(ranked, [&](uint32_t item) {
      return std::ranges::binary_search(ContainerOf(query).seen, item);
    });
    meter.Add(ranked, queries_[query].relevant);
  }
  return meter;
}

}  // namespace transartm
