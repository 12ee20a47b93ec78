#pragma once

#include <vector>

#include "transartm/model_state.h"
#include "transartm/monitor.h"
#include "transartm/scores/top_list_score.h"

namespace transartm {

struct TopicMatch {
  size_t topic;
  size_t other_topic;
  double overlap;  // the vertices in both top lists, as a share of the longer list
};

// Pairs the topics of two models one to one, with the largest summed overlap of their best
// vertices. Between models that differ in the seed alone, the overlap is a topic's stability
// (Greene, O'Callaghan and Cunningham, 2014). There is a pair for each topic of the smaller model.
std::vector<TopicMatch> MatchTopics(const ModelState& model, BlockId block, const ModelState& other,
                                    BlockId other_block, const TopListOptions& top = {},
                                    const Monitor& monitor = {});

}  // namespace transartm
