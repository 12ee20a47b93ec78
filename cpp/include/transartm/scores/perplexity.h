#pragma once

#include "transartm/score.h"

namespace transartm {

// exp(-mean ln p) of the wholly known transactions in the scope, with the fields "unknown_share"
// and "zero_share". Where the data has several types, each has a field under its name. So
// has each modality of one-vertex transactions where their type has several.
class Perplexity : public Score {
 public:
  static constexpr const char* kKind = "perplexity";

  explicit Perplexity(ScoreOptions options = {}) : Score(kKind, std::move(options)) {}
  explicit Perplexity(const Parameters& parameters) : Perplexity(ScoreOptions::From(parameters)) {}

 private:
  NamedValues Evaluate(const ScoreContext& context) const override;
};

}  // namespace transartm
