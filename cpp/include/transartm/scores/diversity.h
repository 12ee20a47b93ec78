#pragma once

#include "transartm/scores/top_list_score.h"

namespace transartm {

// For a topic, the mean over its best vertices of 1 / (the number of topics that list the vertex).
// Over the topics, that is the share of distinct vertices in their lists.
class Diversity : public TopListScore {
 public:
  static constexpr const char* kKind = "diversity";

  explicit Diversity(ScoreOptions options = {}, TopListOptions top = {})
      : TopListScore(kKind, std::move(options), top) {}
  explicit Diversity(const Parameters& parameters)
      : Diversity(ScoreOptions::From(parameters), TopListOptions::From(parameters)) {}

 private:
  TopicTable::Columns EvaluateTopics(const BlockContext& context) const override;
};

}  // namespace transartm
