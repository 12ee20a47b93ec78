#pragma once

#include "transartm/scores/topic_score.h"

namespace transartm {

// The share of a block's counts that the topics of the scope hold, and that "count" itself.
class TopicMass : public TopicScore {
 public:
  static constexpr const char* kKind = "topic_mass";

  explicit TopicMass(ScoreOptions options = {}) : TopicScore(kKind, std::move(options)) {}
  explicit TopicMass(const Parameters& parameters) : TopicMass(ScoreOptions::From(parameters)) {}

 private:
  TopicTable::Columns EvaluateTopics(const BlockContext& context) const override;
  bool additive() const override { return true; }
};

}  // namespace transartm
