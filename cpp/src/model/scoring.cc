#include "transartm/scoring.h"

#include <algorithm>

namespace transartm {

ScoredCollection ScoredWith(const MasterModel& model, const Collection& data,
                            const Monitor& monitor) {
  const auto transform = [&](const Collection& other) {
    return model.Transform(other, monitor).values;
  };
  return {data, transform, monitor};
}

NamedValues MeasureScores(const MasterModel& model, const Collection& data,
                          std::span<const std::shared_ptr<const Score>> scores, bool held_out,
                          const Monitor& monitor) {
  // Another thread may go on fitting the model.
  const MasterModel fixed = model.Snapshot();
  const bool evaluates = std::ranges::any_of(
      scores, [](const auto& score) { return score->input() == Score::Input::kEvaluation; });
  const Evaluation evaluation = evaluates ? fixed.Evaluate(data, held_out, monitor) : Evaluation{};
  const ScoredCollection source = ScoredWith(fixed, data, monitor);
  NamedValues values;
  for (const auto& score : scores) {
    std::ranges::move(score->Measure(*fixed.state(), evaluation, &source),
                      std::back_inserter(values));
  }
  if (evaluates) {
    values.emplace_back("unknown_containers", evaluation.num_unknown_containers);
    values.emplace_back("emptied_containers", evaluation.num_emptied_containers);
  }
  return values;
}

}  // namespace transartm
