#pragma once

#include <string>
#include <vector>

#include "transartm/parameters.h"

namespace transartm {

// Ties something that has a name (a vertex, a container, another topic) to a topic or topic group.
struct TopicWeight {
  std::string topic;
  std::string name;
  double weight = 1;
};

// Stored as the lists `table`.topic, `table`.name and `table`.weight.
std::vector<TopicWeight> GetTopicWeights(const Parameters& parameters, const std::string& table);
void SetTopicWeights(Parameters& parameters, const std::string& table,
                     const std::vector<TopicWeight>& weights);
// Throws InvalidArgument, starting with `what`, for an empty list or a weight that is not finite.
void CheckTopicWeights(const std::vector<TopicWeight>& weights, const std::string& what);

}  // namespace transartm
