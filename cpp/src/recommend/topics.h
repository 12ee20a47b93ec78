#pragma once

#include "recommend/tempered.h"
#include "recommend/top_n.h"

namespace transartm::recommend {

// The mean of several starts: one topic model with the topics of them all.
struct Topics {
  Topics(const Catalog& catalog, Starts starts, ProcessorPool& pool);
  size_t per_start() const { return starts[0]->raised.columns(); }

  Starts starts;
  std::vector<uint32_t> row_of;
  ItemPanels panels;
};

// The topics of queries. Each thread needs its own.
class TopicInference {
 public:
  TopicInference(const Catalog& catalog, const Topics& topics, ProcessorPool& pool);

  // p(t | history, contexts) over the topics of all starts. The least likely ones are left at 0.
  void Infer(const Query& query, float* theta);
  // Splits the topic score of each of the answer's items among the topics, and among the items of
  // the history that those topics come from. Keeps the `count` largest parts of each.
  void Explain(const Query& query, const float* theta, size_t count, Answer& answer);

 private:
  // Sets the rows of theta_ and raised_theta_, unless they already are the query's.
  void InferHistory(const Query& query);
  void Open(const Query& query, size_t start);
  // p(item of the history | t) for each topic that theta has.
  Rows<Weighted> Sources(const Query& query, const float* theta, std::vector<uint32_t>& items);

  const Catalog& catalog_;
  const Topics& topics_;
  ThetaSolver solver_;
  Matrix theta_;
  Matrix raised_theta_;
  Matrix phi_;
  std::vector<float> weights_;
  std::optional<std::pair<const Histories*, size_t>> inferred_;
};

}  // namespace transartm::recommend
