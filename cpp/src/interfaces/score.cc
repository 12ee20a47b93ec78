#include "transartm/score.h"

#include <cmath>

#include "base/text.h"
#include "interfaces/scope_parameters.h"
#include "interfaces/score_fields.h"
#include "transartm/error.h"

namespace transartm {

ScoreOptions ScoreOptions::From(const Parameters& parameters) {
  return {ReadScope(parameters), parameters.String("name")};
}

Spec Score::ToSpec() const {
  Parameters parameters = NameAndScope(options_.name, options_.scope);
  Describe(parameters);
  return {kind_, std::move(parameters)};
}

NamedValues Score::Measure(const ModelState& model, const Evaluation& data,
                           const ScoredCollection* source) const {
  if (input() == Input::kCollection && !source)
    throw InvalidArgument(name() + " needs a collection");
  const std::vector<BlockId> blocks = model.layout->Blocks(options_.scope, name());
  const std::vector<float> mask = model.layout->TopicMask(options_.scope, name());
  NamedValues values = Evaluate({model, data, blocks, mask, source});
  for (auto& [field, value] : values) {
    field = JoinFields(name(), field);
    if (!std::isfinite(value))
      throw InvalidArgument("the score " + Quote(field) + " is not finite");
  }
  return values;
}

}  // namespace transartm
