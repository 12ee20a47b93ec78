// What a model is made of: options, regularizers, scores and states.

#include "common.h"
#include "transartm/options.h"
#include "transartm/regularizer.h"
#include "transartm/score.h"
#include "transartm/scores/top_vertices.h"

namespace transartm::python {
namespace {

template <typename Part>
std::pair<std::string, py::dict> SpecOf(const Part& part) {
  const Spec spec = part.ToSpec();
  return {spec.kind, ToDict(spec.parameters)};
}

py::array_t<float> CopyBlock(const Matrix& matrix, const Layout& layout, BlockId block) {
  const RowRange rows = layout.block_rows.at(block);
  // Without an owner, NumPy copies.
  return py::array_t<float>({rows.size(), matrix.columns()},
                            {matrix.stride() * sizeof(float), sizeof(float)},
                            matrix.data(rows.begin));
}

StringTable VertexNames(const ModelState& state, BlockId block) {
  const RowRange rows = state.layout->block_rows.at(block);
  StringTable names;
  for (size_t row = rows.begin; row < rows.end; ++row) {
    names.push_back(state.layout->vocabulary->name(static_cast<VertexId>(row)));
  }
  return names;
}

// Rows of (topic, rank, vertex, probability, lift).
std::vector<std::tuple<size_t, size_t, std::string, float, float>> TopVertexRows(
    const ModelState& state, BlockId block, size_t count, double relevance) {
  std::vector<std::tuple<size_t, size_t, std::string, float, float>> rows;
  const auto top = TopVertices(state, block, count, relevance);
  for (size_t t = 0; t < top.size(); ++t) {
    for (size_t i = 0; i < top[t].size(); ++i) {
      const auto& [vertex, probability, lift] = top[t][i];
      rows.emplace_back(t, i + 1, state.layout->vocabulary->name(vertex), probability, lift);
    }
  }
  return rows;
}

void BindState(py::module_& module) {
  py::classh<ModelState>(module, "ModelState")
      .def_readonly("num_updates", &ModelState::num_updates)
      .def_readonly("num_online_updates", &ModelState::num_online_updates)
      .def_readonly("theta_prior", &ModelState::theta_prior)
      .def_readonly("phi_prior", &ModelState::phi_prior)
      .def_property_readonly("vocabulary", [](const ModelState& s) { return s.layout->vocabulary; })
      .def_property_readonly(
          "metadata", [](const ModelState& s) -> const Metadata& { return *s.layout->metadata; })
      .def_property_readonly("transaction_types",
                             [](const ModelState& s) { return s.layout->transaction_types; })
      .def_property_readonly("single_modalities",
                             [](const ModelState& s) { return s.layout->single_modalities; })
      .def("topic_sizes", &ModelState::TopicSizes)
      .def(
          "only_block",
          [](const ModelState& s, const std::string& modality, const std::string& type) {
            return s.layout->OnlyBlock(modality, type);
          },
          "modality"_a, "type"_a)
      .def("names", &VertexNames, "block"_a)
      .def(
          "phi",
          [](const ModelState& s, BlockId block) { return CopyBlock(*s.phi, *s.layout, block); },
          "block"_a)
      .def(
          "counts",
          [](const ModelState& s, BlockId block) { return CopyBlock(*s.counts, *s.layout, block); },
          "block"_a)
      .def("top_vertices", &TopVertexRows, "block"_a, "count"_a, "relevance"_a,
           py::call_guard<py::gil_scoped_release>());
}

}  // namespace

void BindModelParts(py::module_& module) {
  module.def("instruction_sets", &InstructionSets);
  BindState(module);

  py::class_<Evaluation>(module, "Evaluation").def("perplexity", [](const Evaluation& data) {
    return data.Total().Perplexity();
  });

  py::classh<Regularizer>(module, "Regularizer")
      .def_property_readonly("kind", &Regularizer::kind)
      .def_property_readonly("name", &Regularizer::name)
      .def("spec", &SpecOf<Regularizer>);
  module.def(
      "make_regularizer",
      [](const std::string& kind, const py::dict& values) {
        return MakeRegularizer({kind, ToParameters(values)});
      },
      "kind"_a, "parameters"_a);

  py::classh<Score>(module, "Score").def("spec", &SpecOf<Score>);
  module.def(
      "make_score",
      [](const std::string& kind, const py::dict& values) {
        return MakeScore({kind, ToParameters(values)});
      },
      "kind"_a, "parameters"_a);

  py::class_<ModelOptions>(module, "ModelOptions")
      .def(py::init())
      .def_readwrite("num_topics", &ModelOptions::num_topics)
      .def_readwrite("topic_names", &ModelOptions::topic_names)
      .def_readwrite("topic_groups", &ModelOptions::topic_groups)
      .def_readwrite("seed", &ModelOptions::seed)
      .def_readwrite("num_threads", &ModelOptions::num_threads)
      .def_readwrite("transaction_weights", &ModelOptions::transaction_weights)
      .def_readwrite("modality_weights", &ModelOptions::modality_weights)
      .def_readwrite("regularizers", &ModelOptions::regularizers)
      .def_readwrite("scores", &ModelOptions::scores)
      .def_readwrite("shared_phi", &ModelOptions::shared_phi)
      .def_readwrite("num_document_passes", &ModelOptions::num_document_passes)
      .def_readwrite("theta_tolerance", &ModelOptions::theta_tolerance);
}

}  // namespace transartm::python
