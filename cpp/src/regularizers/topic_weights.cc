#include "transartm/regularizers/topic_weights.h"

#include "base/settings.h"

namespace transartm {

std::vector<TopicWeight> GetTopicWeights(const Parameters& parameters, const std::string& table) {
  std::vector<std::string> topics = parameters.Strings(table + ".topic");
  std::vector<std::string> names = parameters.Strings(table + ".name");
  const std::vector<double> numbers = parameters.Numbers(table + ".weight");
  if (names.size() != topics.size() || numbers.size() != topics.size()) {
    throw InvalidArgument(table + " needs a topic, a name and a weight in each row");
  }
  std::vector<TopicWeight> weights;
  for (size_t i = 0; i < topics.size(); ++i) {
    weights.push_back({std::move(topics[i]), std::move(names[i]), numbers[i]});
  }
  return weights;
}

void SetTopicWeights(Parameters& parameters, const std::string& table,
                     const std::vector<TopicWeight>& weights) {
  std::vector<std::string> topics, names;
  std::vector<double> numbers;
  for (const auto& [topic, name, weight] : weights) {
    topics.push_back(topic);
    names.push_back(name);
    numbers.push_back(weight);
  }
  parameters.Set(table + ".topic", std::move(topics));
  parameters.Set(table + ".name", std::move(names));
  parameters.Set(table + ".weight", std::move(numbers));
}

void CheckTopicWeights(const std::vector<TopicWeight>& weights, const std::string& what) {
  if (weights.empty()) throw InvalidArgument(what + " is empty");
  const std::string weight_name = what + ": a weight";
  for (const TopicWeight& each : weights) RequireFinite(weight_name, {&each.weight, 1});
}

}  // namespace transartm
