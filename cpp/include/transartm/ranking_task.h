#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "transartm/collection.h"
#include "transartm/monitor.h"
#include "transartm/ranking.h"

namespace transartm {

struct RankingTaskOptions {
  // The block whose vertices, the items, are ranked. Names may be empty where only one block of
  // the training data matches.
  std::string target;
  std::string transaction_type;
  // Other modalities of that type, which a query gives.
  std::vector<std::string> context;
  // Items in a container's history are neither relevant nor ranked.
  bool exclude_seen = true;
  // What is known of the test containers, if that is not in the training data.
  const Collection* history = nullptr;
};

// For each query, numbers of RankingTask::items(), best first.
using RankedLists = std::vector<std::vector<uint32_t>>;

// Held-out transactions as queries with their relevant items. A query is a container, or a
// container in a context, that has a relevant item. Collections are matched by container id and
// vertex name. An item that the training data lacks stays relevant, and so counts as a miss.
// It keeps the histories of its containers in memory. Const members may be called from many
// threads.
class RankingTask {
 public:
  // Throws InvalidArgument for an unknown name, or if there is no query.
  RankingTask(const Collection& train, const Collection& test, RankingTaskOptions options,
              const Monitor& monitor = {});

  // With the names filled in, and without `history`.
  const RankingTaskOptions& options() const { return options_; }
  const Vocabulary& items() const { return items_; }

  size_t num_queries() const { return queries_.size(); }
  const std::string& container(size_t query) const { return ContainerOf(query).id; }
  // A name for each modality of the context. It is empty where the transaction had none.
  const std::vector<std::string>& context(size_t query) const { return queries_[query].context; }
  const std::vector<uint32_t>& relevant(size_t query) const { return queries_[query].relevant; }
  // The share of held-out (query, item) pairs that exclude_seen took away, and the share of the
  // rest whose item the training data lacks.
  double seen_share() const { return seen_share_; }
  double unknown_share() const { return unknown_share_; }

  // A container for each query from `first` on, with its history, until they hold `max_edges`.
  Collection Histories(size_t first, size_t max_edges, const Monitor& monitor = {}) const;

  // The baseline: items by the number of training containers, or of containers in a context, that
  // have them.
  RankedLists MostPopular(size_t n, const Monitor& monitor = {}) const;

  // With exclude_seen, seen items are first dropped from the lists. A number past items() is a
  // miss.
  RankingMeter Score(const RankedLists& lists, std::vector<size_t> ks,
                     const Monitor& monitor = {}) const;

 private:
  struct Container {
    std::string id;
    std::vector<uint32_t> seen;  // ascending; empty without exclude_seen
    // Its transactions, as in a Batch.
    std::vector<float> weights;
    std::vector<size_t> edge_offsets{0};
    std::vector<VertexId> vertices;
  };
  struct Query {
    size_t container;
    std::vector<std::string> context;
    std::vector<uint32_t> relevant;
  };
  class Reader;

  const Container& ContainerOf(size_t query) const {
    return containers_[queries_[query].container];
  }
  void RankByPopularity(const Collection& train, const Monitor& monitor);
  void ReadQueries(const Collection& test, const Monitor& monitor);
  void ReadHistories(const Collection& history, const Monitor& monitor);
  void DropSeen();

  RankingTaskOptions options_;
  Vocabulary items_;               // those of the training data come first
  std::vector<uint32_t> popular_;  // just those
  std::vector<Container> containers_;
  std::vector<Query> queries_;
  Collection history_;
  double seen_share_ = 0;
  double unknown_share_ = 0;
};

}  // namespace transartm
