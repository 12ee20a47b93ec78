// Regularizers and scores that call a Python object, and the views that it gets.

#include "transartm/user_defined.h"

#include "common.h"
#include "transartm/error.h"

namespace transartm::python {
namespace {

// Holds the object. The library may call it, and let go of it, on any thread.
class Owned {
 public:
  Owned(py::object owner, Parameters parameters)
      : owner_(std::move(owner)), parameters_(std::move(parameters)) {}
  virtual ~Owned() {
    const py::gil_scoped_acquire gil;
    owner_ = py::object();
  }

  const py::object& owner() const { return owner_; }

 protected:
  py::object owner_;
  Parameters parameters_;
};

template <typename Base, typename Options>
class Adapter : public Base, public Owned {
 public:
  Adapter(py::object owner, const Spec& spec)
      : Base(spec.kind, Options::From(spec.parameters)), Owned(std::move(owner), spec.parameters) {}

 protected:
  // The arguments of _views.ModelView. The copy of the state keeps its matrices alive and
  // unchanged.
  static py::tuple ViewOf(const ModelState& model, std::span<const BlockId> blocks,
                          std::span<const float> topic_mask) {
    return py::make_tuple(std::make_shared<ModelState>(model),
                          std::vector(blocks.begin(), blocks.end()),
                          py::array_t<float>(model.num_topics(), topic_mask.data()));
  }

 private:
  void Describe(Parameters& parameters) const override { parameters = parameters_; }
};

std::shared_ptr<const Matrix> ShapedMatrix(const py::handle& array, size_t rows, size_t columns) {
  auto matrix = std::make_shared<Matrix>(ToMatrix(array.cast<Array<float>>()));
  if (matrix->rows() != rows || matrix->columns() != columns) {
    throw InvalidArgument("a user-defined term has the wrong shape");
  }
  return matrix;
}

class OfPhi : public Adapter<PhiRegularizer, RegularizerOptions> {
 public:
  using Adapter::Adapter;

  Term Prepare(const PhiContext& context) const override {
    const py::gil_scoped_acquire gil;
    const Matrix& phi = *context.model.phi;
    const py::object term =
        owner_.attr("_call")(ViewOf(context.model, context.blocks, context.topic_mask));
    return [values = ShapedMatrix(term, phi.rows(), phi.columns())](BlockId, RowRange rows,
                                                                    float* out) {
      std::copy_n(values->data(rows.begin), rows.size() * values->stride(), out);
    };
  }
};

// The arguments of _views.BatchView. They are copies: the batch may be gone after the call.
py::tuple BatchArrays(const BatchContext& context) {
  const Batch& batch = context.batch;
  const Layout& layout = *context.model.layout;
  std::vector<std::optional<BlockId>> blocks;
  for (const Block& block : context.vocabulary.blocks()) blocks.push_back(layout.BlockFor(block));
  std::vector<int64_t> rows;
  for (const VertexId vertex : batch.vertices) {
    const std::optional<BlockId> block = blocks[context.vocabulary.block_of(vertex)];
    const auto row =
        block ? layout.vocabulary->Find(*block, context.vocabulary.name(vertex)) : std::nullopt;
    rows.push_back(row ? int64_t{*row} : -1);
  }
  py::list ids;
  for (size_t d = 0; d < batch.num_containers(); ++d) ids.append(batch.container_ids[d]);
  return py::make_tuple(ids, ToArray(batch.container_offsets), ToArray(batch.edge_offsets),
                        ToArray(rows), ToArray(batch.weights));
}

class OfTheta : public Adapter<ThetaRegularizer, RegularizerOptions> {
 public:
  OfTheta(py::object owner, const Spec& spec, bool constant)
      : Adapter(std::move(owner), spec), constant_(constant) {}

  bool constant() const override { return constant_; }

  Term Prepare(const BatchContext& context) const override {
    const std::vector<BlockId> blocks = context.model.layout->Blocks({}, name());
    const size_t rows = context.batch.num_containers(), topics = context.model.num_topics();
    const py::gil_scoped_acquire gil;
    const py::tuple result = owner_.attr("_call")(ViewOf(context.model, blocks, context.topic_mask),
                                                  BatchArrays(context));
    return [terms = ShapedMatrix(result[0], rows, topics),
            slopes = constant_ ? nullptr : ShapedMatrix(result[1], rows, topics)](
               const ContainerState& state, std::span<float> out) {
      std::ranges::copy((*terms)[state.container], out.begin());
      for (size_t t = 0; slopes && t < out.size(); ++t) {
        out[t] += (*slopes)[state.container][t] * state.theta[t];
      }
    };
  }

 private:
  bool constant_;
};

class OfModel : public Adapter<Score, ScoreOptions> {
 public:
  OfModel(py::object owner, const Spec& spec, bool needs_theta)
      : Adapter(std::move(owner), spec), needs_theta_(needs_theta) {}

  Input input() const override { return needs_theta_ ? Input::kCollection : Input::kModel; }

 private:
  NamedValues Evaluate(const ScoreContext& context) const override {
    Matrix theta;
    if (needs_theta_) theta = context.source->transform(context.source->collection);
    const py::gil_scoped_acquire gil;
    const py::object array = needs_theta_ ? py::object(ToArray(std::move(theta))) : py::none();
    return owner_.attr("_call")(ViewOf(context.model, context.blocks, context.topic_mask), array)
        .cast<NamedValues>();
  }

  bool needs_theta_;
};

// A read-only array that shares the matrix's ownership, or None.
std::optional<py::array_t<float>> View(const std::shared_ptr<const Matrix>& matrix) {
  if (!matrix) return std::nullopt;
  using Held = std::shared_ptr<const Matrix>;
  const py::capsule owner(new Held(matrix),
                          [](void* pointer) { delete static_cast<Held*>(pointer); });
  py::array_t<float> array({matrix->rows(), matrix->columns()},
                           {matrix->stride() * sizeof(float), sizeof(float)}, matrix->data(),
                           owner);
  array.attr("setflags")("write"_a = false);
  return array;
}

template <typename Base, typename Part, typename... Flags>
std::shared_ptr<Base> Make(py::object owner, const std::string& kind, const py::dict& values,
                           Flags... flags) {
  return std::make_shared<Part>(std::move(owner), Spec{kind, ToParameters(values)}, flags...);
}

template <typename Part>
py::object OwnerOf(const Part& part) {
  const auto* owned = dynamic_cast<const Owned*>(&part);
  return owned ? owned->owner() : py::none();
}

}  // namespace

void BindUserDefined(py::module_& module) {
  module.def("custom_phi", &Make<Regularizer, OfPhi>, "owner"_a, "kind"_a, "parameters"_a);
  module.def("custom_theta", &Make<Regularizer, OfTheta, bool>, "owner"_a, "kind"_a, "parameters"_a,
             "constant"_a);
  module.def("custom_score", &Make<Score, OfModel, bool>, "owner"_a, "kind"_a, "parameters"_a,
             "needs_theta"_a);
  module.def("owner_of", &OwnerOf<Regularizer>, "part"_a);
  module.def("owner_of", &OwnerOf<Score>, "part"_a);
  module.def(
      "missing_regularizer",
      [](const std::string& kind, const py::dict& values) {
        return MakeMissingRegularizer({kind, ToParameters(values)});
      },
      "kind"_a, "parameters"_a);
  module.def(
      "missing_score",
      [](const std::string& kind, const py::dict& values) {
        return MakeMissingScore({kind, ToParameters(values)});
      },
      "kind"_a, "parameters"_a);

  module.def("phi_view", [](const ModelState& state) { return *View(state.phi); }, "state"_a);
  module.def("counts_view", [](const ModelState& state) { return View(state.counts); }, "state"_a);
  module.def(
      "topic_names", [](const ModelState& state) { return state.layout->topic_names; }, "state"_a);
  module.def(
      "block_rows",
      [](const ModelState& state, BlockId block) {
        const RowRange rows = state.layout->block_rows.at(block);
        return std::pair(rows.begin, rows.end);
      },
      "state"_a, "block"_a);
}

}  // namespace transartm::python
