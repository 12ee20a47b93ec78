#pragma once

#include "transartm/score.h"

namespace transartm {

// Among the containers that have a label, the share whose most probable label is one of theirs. The
// labels are the scope's only modality, and are hidden while theta is inferred. The field
// "containers" is the number of those that have one.
class ClassPrecision : public Score {
 public:
  static constexpr const char* kKind = "class_precision";

  explicit ClassPrecision(ScoreOptions options);
  explicit ClassPrecision(const Parameters& parameters)
      : ClassPrecision(ScoreOptions::From(parameters)) {}

  Input input() const override { return Input::kCollection; }

 private:
  NamedValues Evaluate(const ScoreContext& context) const override;
};

}  // namespace transartm
