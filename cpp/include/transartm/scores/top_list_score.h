#pragma once

#include <string>
#include <vector>

#include "transartm/scores/topic_score.h"

namespace transartm {

// Which vertices stand for a topic: see TopVertices.
struct TopListOptions {
  size_t n = 10;
  double relevance = 1;

  static TopListOptions From(const Parameters& parameters);
};

// The names of the best vertices of each of `topics`, best first.
std::vector<std::vector<std::string>> TopLists(const ModelState& model, BlockId block,
                                               std::span<const size_t> topics,
                                               const TopListOptions& options);

// A score of each topic's best vertices.
class TopListScore : public TopicScore {
 protected:
  TopListScore(std::string kind, ScoreOptions options, TopListOptions top);

  std::vector<std::vector<std::string>> Lists(const BlockContext& context) const {
    return TopLists(context.model, context.block, context.topics, top_);
  }
  void Describe(Parameters& parameters) const override;

 private:
  TopListOptions top_;
};

}  // namespace transartm
