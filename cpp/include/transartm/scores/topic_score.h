#pragma once

#include <string>
#include <utility>
#include <vector>

#include "transartm/score.h"

namespace transartm {

// Named columns with a value for each of some topics.
struct TopicTable {
  using Columns = std::vector<std::pair<std::string, std::vector<double>>>;

  std::vector<size_t> topics;
  Columns columns;
};

// A score with a value for each topic in a block of Phi. The history holds only the mean over the
// topics of the scope that are not empty there, and the number of the others as "empty_topics".
// With several blocks in the scope, each has fields of its own: "name.modality" and so on.
class TopicScore : public Score {
 public:
  Input input() const override { return Input::kModel; }

  // Has a row for each topic of the scope that is not empty in the block.
  TopicTable MeasureTopics(const ModelState& model, BlockId block,
                           const ScoredCollection* source = nullptr) const;

 protected:
  struct BlockContext {
    const ModelState& model;
    BlockId block;
    // The topics to measure. Each column has a value for each of them.
    std::span<const size_t> topics;
    const ScoredCollection* source;
  };

  using Score::Score;
  // The main column has an empty name.
  virtual TopicTable::Columns EvaluateTopics(const BlockContext& context) const = 0;
  // Whether the history holds sums instead of means.
  virtual bool additive() const { return false; }

 private:
  NamedValues Evaluate(const ScoreContext& context) const final;
  TopicTable Tabulate(const ModelState& model, BlockId block, std::span<const float> topic_mask,
                      const ScoredCollection* source) const;
};

}  // namespace transartm
