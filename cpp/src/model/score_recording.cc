#include "model/score_recording.h"

#include <algorithm>

#include "em/vertex_map.h"
#include "model/checks.h"
#include "transartm/scoring.h"

namespace transartm {
namespace {

// All of a model's scores as one. It has no name, so their fields keep theirs.
class RecordedScores : public Score {
 public:
  RecordedScores(const ModelOptions& options, const Collection& data, const Collection* validation,
                 ProcessorPool& pool)
      : Score("", {}), model_options_(options), data_(data), validation_(validation) {
    monitor_.should_stop = [&pool] {
      pool.CheckStop();
      return false;
    };
  }

 private:
  NamedValues Evaluate(const ScoreContext& context) const override {
    const MasterModel model(model_options_, std::make_shared<ModelState>(context.model));
    NamedValues values;
    const auto record = [&](const std::string& prefix, const Collection& data,
                            const Evaluation& evaluation, std::optional<Input> left_out) {
      const ScoredCollection source = ScoredWith(model, data, monitor_);
      for (const auto& score : model_options_.scores) {
        if (score->input() == left_out) continue;
        for (const auto& [field, value] : score->Measure(context.model, evaluation, &source)) {
          values.emplace_back(prefix + field, value);
        }
      }
    };
    if (validation_) {
      record("", data_, context.data, Input::kCollection);
      record("validation.", *validation_, model.Evaluate(*validation_, true, monitor_),
             Input::kModel);
    } else {
      record("", data_, context.data, std::nullopt);
    }
    return values;
  }

  const ModelOptions& model_options_;
  const Collection& data_;
  const Collection* validation_;
  Monitor monitor_;
};

}  // namespace

ModelOptions WithScoredData(const ModelOptions& options, const Layout& layout,
                            const Collection& data, const Collection* validation,
                            ProcessorPool& pool) {
  if (validation && !VertexMap(layout, options, *validation).any_known()) {
    throw InvalidArgument("validation: " + NothingKnown(layout, *validation));
  }
  if (validation) CheckOrder(options, *validation);
  ModelOptions recording = options;
  if (validation || std::ranges::any_of(options.scores, [](const auto& score) {
        return score->input() == Score::Input::kCollection;
      })) {
    recording.scores = {std::make_shared<RecordedScores>(options, data, validation, pool)};
  }
  return recording;
}

}  // namespace transartm
