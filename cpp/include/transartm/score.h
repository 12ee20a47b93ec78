#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "transartm/collection.h"
#include "transartm/evaluation.h"
#include "transartm/history.h"
#include "transartm/model_state.h"
#include "transartm/monitor.h"
#include "transartm/parameters.h"

namespace transartm {

struct ScoreOptions {
  Scope scope;
  // Its column in the history. By default its kind.
  std::string name;

  static ScoreOptions From(const Parameters& parameters);
};

// The collection that a model is scored on.
struct ScoredCollection {
  const Collection& collection;
  // Theta of any collection under that model, as containers x topics.
  std::function<Matrix(const Collection&)> transform;
  const Monitor& monitor;
};

struct ScoreContext {
  const ModelState& model;
  // During a fit, of the batches that made this update.
  const Evaluation& data;
  // The scope.
  std::span<const BlockId> blocks;
  std::span<const float> topic_mask;
  // Always there for a score that reads the collection.
  const ScoredCollection* source = nullptr;
};

// A quality measure. It is immutable and may serve several models and threads at once.
class Score {
 public:
  // What a score needs. In a fit with a validation collection, a score of the evaluation is taken
  // on both collections, and one that reads a whole collection on the validation alone.
  enum class Input { kModel, kEvaluation, kCollection };

  virtual ~Score() = default;

  const std::string& kind() const { return kind_; }
  const std::string& name() const { return options_.name.empty() ? kind_ : options_.name; }
  const ScoreOptions& options() const { return options_; }
  virtual Input input() const { return Input::kEvaluation; }
  Spec ToSpec() const;

  // Resolves the scope, and names the values "name" or "name.field".
  NamedValues Measure(const ModelState& model, const Evaluation& data,
                      const ScoredCollection* source = nullptr) const;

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
