#pragma once

#include <vector>

#include "parallel/processor_pool.h"
#include "transartm/streams.h"

namespace transartm {

// The start of a new topic: counts by the vertex id of a collection, in observations.
using TopicSeed = std::vector<double>;

// Seeds for the new topics of `options`, best first, without those that gain too little. Each is
// the one further topic that most raises the likelihood of `data`, with a container explained by
// the counts of the others alone. No other thread may change the model.
std::vector<TopicSeed> FindTopicSeeds(const MasterModel& model, const Collection& data,
                                      const PartialFitOptions& options, ProcessorPool& pool);

}  // namespace transartm
