#pragma once

#include "transartm/score.h"

namespace transartm {

// The share of zeros in Phi.
class PhiSparsity : public Score {
 public:
  static constexpr const char* kKind = "phi_sparsity";

  explicit PhiSparsity(ScoreOptions options = {}) : Score(kKind, std::move(options)) {}
  explicit PhiSparsity(const Parameters& parameters)
      : PhiSparsity(ScoreOptions::From(parameters)) {}

  Input input() const override { return Input::kModel; }

 private:
  NamedValues Evaluate(const ScoreContext& context) const override;
};

// The share of zeros in Theta.
class ThetaSparsity : public Score {
 public:
  static constexpr const char* kKind = "theta_sparsity";

  explicit ThetaSparsity(ScoreOptions options = {}) : Score(kKind, std::move(options)) {}
  explicit ThetaSparsity(const Parameters& parameters)
      : ThetaSparsity(ScoreOptions::From(parameters)) {}

 private:
  NamedValues Evaluate(const ScoreContext& context) const override;
};

}  // namespace transartm
