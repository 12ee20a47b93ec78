#include "transartm/scores/topic_score.h"

#include <algorithm>
#include <numeric>

#include "interfaces/score_fields.h"
#include "scores/block_fields.h"
#include "transartm/error.h"

namespace transartm {
namespace {

std::vector<size_t> LiveTopics(const ModelState& model, BlockId block,
                               std::span<const float> topic_mask) {
  std::vector<size_t> chosen;
  for (size_t t = 0; t < model.num_topics(); ++t) {
    if (topic_mask[t] != 0) chosen.push_back(t);
  }
  std::vector<size_t> empty = chosen;
  const RowRange rows = model.layout->block_rows[block];
  for (size_t row = rows.begin; row < rows.end && !empty.empty(); ++row) {
    std::erase_if(empty, [&](size_t t) { return (*model.phi)[row][t] > 0; });
  }
  std::erase_if(chosen,
                [&](size_t t) { return std::binary_search(empty.begin(), empty.end(), t); });
  return chosen;
}

}  // namespace

TopicTable TopicScore::Tabulate(const ModelState& model, BlockId block,
                                std::span<const float> topic_mask,
                                const ScoredCollection* source) const {
  TopicTable table{LiveTopics(model, block, topic_mask)};
  table.columns = EvaluateTopics({model, block, table.topics, source});
  return table;
}

TopicTable TopicScore::MeasureTopics(const ModelState& model, BlockId block,
                                     const ScoredCollection* source) const {
  if (input() == Input::kCollection && !source)
    throw InvalidArgument(name() + " needs a collection");
  TopicTable table =
      Tabulate(model, block, model.layout->TopicMask(options().scope, name()), source);
  for (auto& [field, values] : table.columns) field = JoinFields(name(), field);
  return table;
}

NamedValues TopicScore::Evaluate(const ScoreContext& context) const {
  const double num_chosen =
      std::accumulate(context.topic_mask.begin(), context.topic_mask.end(), 0.0);
  return ForEachBlock(context, [&](BlockId block) {
    const TopicTable table = Tabulate(context.model, block, context.topic_mask, context.source);
    const auto num_live = static_cast<double>(table.topics.size());
    NamedValues values;
    for (const auto& [field, column] : table.columns) {
      const double sum = std::accumulate(column.begin(), column.end(), 0.0);
      values.emplace_back(field, additive() ? sum : sum / std::max(num_live, 1.0));
    }
    values.emplace_back("empty_topics", num_chosen - num_live);
    return values;
  });
}

}  // namespace transartm
