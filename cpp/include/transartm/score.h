#pragma once

#include <memory>
#include <span>
#include <string>

#include "transartm/evaluation.h"
#include "transartm/history.h"
#include "transartm/model_state.h"
#include "transartm/parameters.h"

namespace transartm {

struct ScoreOptions {
  Scope scope;
  // Its column in the history. By default its kind.
  std::string name;

  static ScoreOptions From(const Parameters& parameters);
};

struct ScoreContext {
  const ModelState& model;
  // During a fit, of the batches that made this update.
  const Evaluation& data;
  // The scope.
  std::span<const BlockId> blocks;
  std::span<const float> topic_mask;
};

// A quality measure. It is immutable and may serve several models and threads at once.
class Score {
 public:
  virtual ~Score() = default;

  const std::string& kind() const { return kind_; }
  const std::string& name() const { return options_.name.empty() ? kind_ : options_.name; }
  const ScoreOptions& options() const { return options_; }
  Spec ToSpec() const;

  // Resolves the scope, and names the values "name" or "name.field".
  NamedValues Measure(const ModelState& model, const Evaluation& data) const;

 protected:
  Score(std::string kind, ScoreOptions options)
      : kind_(std::move(kind)), options_(std::move(options)) {}
  // Finite values by field. The main one has an empty field name.
  virtual NamedValues Evaluate(const ScoreContext& context) const = 0;
  // Adds the subclass's own settings, for saving.
  virtual void Describe(Parameters&) const {}

 private:
  std::string kind_;
  ScoreOptions options_;
};

// Builds one of the library's scores from its kind and parameters.
std::shared_ptr<Score> MakeScore(const Spec& spec);

}  // namespace transartm
