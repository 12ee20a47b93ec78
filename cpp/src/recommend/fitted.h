#pragma once

#include <memory>

#include "recommend/blend.h"
#include "recommend/topics.h"

namespace transartm::recommend {

// What a fit learns, and a file holds beside the ledger.
struct Learnt {
  RecommenderSettings settings;
  Starts starts;
  // For queries without contexts, and with them.
  Blend blends[2];
};

// A fitted recommender. It never changes, so it may be read from any thread.
struct Fitted {
  Fitted(Ledger ledger, Learnt learnt, ProcessorPool& pool);
  Fitted(const Fitted&) = delete;

  const Ledger ledger;
  const Learnt learnt;
  const Catalog catalog;
  const Counts counts;
  const Topics topics;
};

// The inputs of a query without history, which have the shape of every query's.
Inputs ShapeOfInputs(const Catalog& catalog, const Counts& counts, bool with_contexts);

// Scores every item for each query, on the pool's threads.
class Ranker {
 public:
  // The arguments must outlive it.
  Ranker(const Catalog& catalog, const Counts& counts, const Topics& topics, ProcessorPool& pool);

  struct Scored {
    size_t position;
    const float* theta;
    // By item: the topic score.
    std::span<float> scores;
    // These belong to the thread.
    TopicInference& inference;
    Evidence& evidence;
  };
  void Run(std::span<const Query> queries, const std::function<void(const Scored&)>& use);

 private:
  struct Worker {
    TopicInference inference;
    Evidence evidence;
  };

  const Catalog& catalog_;
  const Counts& counts_;
  const Topics& topics_;
  ProcessorPool& pool_;
};

Recommendations AnswerQueries(const Fitted& fitted, std::vector<Query> queries,
                              const RecommendOptions& options, ProcessorPool& pool,
                              const Monitor& monitor);

}  // namespace transartm::recommend
