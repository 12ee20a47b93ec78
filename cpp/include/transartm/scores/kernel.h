#pragma once

#include "transartm/scores/topic_score.h"

namespace transartm {

// A topic's kernel holds the vertices with p(t|v) of at least `threshold` (Vorontsov and Potapenko,
// 2014). The fields are its "size", its "purity" (the sum of phi_vt over it) and its "contrast"
// (the mean of p(t|v) over it).
class TopicKernel : public TopicScore {
 public:
  static constexpr const char* kKind = "kernel";
  static constexpr double kDefaultThreshold = 0.25;

  explicit TopicKernel(ScoreOptions options = {}, double threshold = kDefaultThreshold);
  explicit TopicKernel(const Parameters& parameters);

 private:
  TopicTable::Columns EvaluateTopics(const BlockContext& context) const override;
  void Describe(Parameters& parameters) const override;

  double threshold_;
};

}  // namespace transartm
