#include "transartm/scores/topic_mass.h"

#include <numeric>

namespace transartm {

TopicTable::Columns TopicMass::EvaluateTopics(const BlockContext& context) const {
  const std::span<const float> mass = (*context.model.topic_mass)[context.block];
  const double total = std::accumulate(mass.begin(), mass.end(), 0.0);
  std::vector<double> shares, counts;
  for (const size_t t : context.topics) {
    shares.push_back(total > 0 ? mass[t] / total : 0);
    counts.push_back(mass[t]);
  }
  return {{"", shares}, {"count", counts}};
}

}  // namespace transartm
