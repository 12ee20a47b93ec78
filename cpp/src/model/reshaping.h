#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/topic_seeds.h"

// Adding topics to a state, and taking vertices from it.

namespace transartm {

// The options with further topics. An empty name becomes the first free topic_N.
ModelOptions WithTopicNames(ModelOptions options, std::span<const std::string> names);

// Appends a topic for each seed, which counts the vertices of `data`. The state must know them, and
// `options` must name the new topics. Their counters start as their Phi.
ModelState WithTopics(const ModelState& state, const ModelOptions& options, const Collection& data,
                      std::span<const TopicSeed> seeds);

// As PartialFitOptions::max_vertices, where `data` is the collection of the call.
ModelState WithVertexCap(const ModelState& state, size_t max_vertices, const Collection& data,
                         ProcessorPool& pool);

// Divides each block's columns by their sums.
void NormaliseBlocks(const Layout& layout, Matrix& values);
// Gives each topic that has no prior of Theta yet the mean of the others'.
void ExtendThetaPrior(ModelState& state);

}  // namespace transartm
