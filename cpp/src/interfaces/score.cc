#include "transartm/score.h"

#include <cmath>

#include "base/text.h"
#include "interfaces/scope_parameters.h"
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

NamedValues Score::Measure(const ModelState& model, const Evaluation& data) const {
  const std::vector<BlockId> blocks = model.layout->Blocks(options_.scope, name());
  const std::vector<float> mask = model.layout->TopicMask(options_.scope, name());
  NamedValues values = Evaluate({model, data, blocks, mask});
  for (auto& [field, value] : values) {
    field = field.empty() ? name() : name() + "." + field;
    if (!std::isfinite(value)) throw InvalidArgument("the score " + Quote(field) + " is not finite");
  }
  return values;
}

}  // namespace transartm
