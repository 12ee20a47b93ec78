#include "transartm/scores/diversity.h"

#include <algorithm>
#include <map>

namespace transartm {

TopicTable::Columns Diversity::EvaluateTopics(const BlockContext& context) const {
  const std::vector<std::vector<std::string>> lists = Lists(context);
  std::map<std::string_view, double> listings;
  for (const auto& list : lists) {
    for (const std::string& vertex : list) ++listings[vertex];
  }
  std::vector<double> values;
  for (const auto& list : lists) {
    double sum = 0;
    for (const std::string& vertex : list) sum += 1 / listings[vertex];
    values.push_back(sum / static_cast<double>(std::max<size_t>(list.size(), 1)));
  }
  return {{"", values}};
}

}  // namespace transartm
