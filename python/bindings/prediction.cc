// Predictions, and what regularizers learn.

#include "transartm/prediction.h"

#include "common.h"
#include "transartm/regularizers/regression.h"
#include "transartm/regularizers/translations.h"

namespace transartm::python {
namespace {

using Names = std::vector<std::string>;

using Given = std::vector<std::pair<std::string, Names>>;

PredictOptions OptionsOf(const std::string& modality, const std::string& type, const Given& given,
                         bool use_labels, const std::optional<Names>& containers) {
  PredictOptions options{modality, type, {}, use_labels, containers};
  for (const auto& [given_modality, names] : given)
    options.given.push_back({given_modality, names});
  return options;
}

std::pair<BlockId, py::array_t<float>> PredictVertices(
    const MasterModel& model, const Collection& data, const std::string& modality,
    const std::string& type, const Given& given, bool use_labels,
    const std::optional<Names>& containers, const py::object& progress) {
  const PredictOptions options = OptionsOf(modality, type, given, use_labels, containers);
  Prediction prediction = Monitored(
      progress, [&](const Monitor& monitor) { return Predict(model, data, options, monitor); });
  return {prediction.block, ToArray(std::move(prediction.values))};
}

std::tuple<BlockId, size_t, py::array_t<VertexId>, py::array_t<float>> PredictTopVertices(
    const MasterModel& model, const Collection& data, size_t count, const std::string& modality,
    const std::string& type, const Given& given, bool use_labels,
    const std::optional<Names>& containers, const py::object& progress) {
  const PredictOptions options = OptionsOf(modality, type, given, use_labels, containers);
  const TopPrediction top = Monitored(progress, [&](const Monitor& monitor) {
    return PredictTop(model, data, count, options, monitor);
  });
  return {top.block, top.width, ToArray(top.vertices), ToArray(top.probabilities)};
}

std::tuple<Names, Names, py::array_t<float>> TranslationRows(const Regularizer& regularizer,
                                                             const ModelState& state,
                                                             BlockId block) {
  auto pi = dynamic_cast<const Translations&>(regularizer).Probabilities(state, block);
  Names from, to;
  for (const VertexId v : pi.from) from.emplace_back(state.layout->vocabulary->name(v));
  for (const VertexId u : pi.to) to.emplace_back(state.layout->vocabulary->name(u));
  return {std::move(from), std::move(to), ToArray(std::move(pi.values))};
}

}  // namespace

void BindPrediction(py::module_& module) {
  module.def("predict", &PredictVertices, "model"_a, "data"_a, "modality"_a, "type"_a, "given"_a,
             "use_labels"_a, "containers"_a, "progress"_a);
  module.def("predict_top", &PredictTopVertices, "model"_a, "data"_a, "count"_a, "modality"_a,
             "type"_a, "given"_a, "use_labels"_a, "containers"_a, "progress"_a);
  module.def("translation_probabilities", &TranslationRows, "regularizer"_a, "state"_a, "block"_a);
  module.def(
      "target_weights",
      [](const Regularizer& regularizer, const ModelState& state) {
        return dynamic_cast<const Regression&>(regularizer).Weights(state);
      },
      "regularizer"_a, "state"_a);
  module.def(
      "predict_targets",
      [](const Regularizer& regularizer, const ModelState& state, const Array<float>& theta) {
        return ToArray(
            dynamic_cast<const Regression&>(regularizer).Predict(state, ToMatrix(theta)));
      },
      "regularizer"_a, "state"_a, "theta"_a);
}

}  // namespace transartm::python
