#pragma once

#include "transartm/score.h"

namespace transartm {

// The share of a block's vertices that say little about the topic: KL(p(t|v) || p(t)) is at most
// `threshold`. The field "weight" is their share of the counts. It takes all topics into account.
class BackgroundShare : public Score {
 public:
  static constexpr const char* kKind = "background_share";
  static constexpr double kDefaultThreshold = 0.5;

  explicit BackgroundShare(ScoreOptions options = {}, double threshold = kDefaultThreshold);
  explicit BackgroundShare(const Parameters& parameters);

  Input input() const override { return Input::kModel; }

 private:
  NamedValues Evaluate(const ScoreContext& context) const override;
  NamedValues EvaluateBlock(const ModelState& model, BlockId block) const;
  void Describe(Parameters& parameters) const override;

  double threshold_;
};

}  // namespace transartm
