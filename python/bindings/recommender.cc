#include "transartm/recommender.h"

#include <pybind11/stl/filesystem.h>
#include <pybind11/typing.h>

#include "common.h"

namespace transartm::python {
namespace {

using Names = std::vector<std::string>;
using Given = std::vector<std::pair<std::string, Names>>;
using Reasons = std::vector<std::vector<std::pair<uint32_t, float>>>;

RecommendOptions MakeOptions(size_t n, bool exclude_seen, std::optional<Names> candidates,
                             const Given& given, bool topics_only, size_t explain) {
  RecommendOptions options{n, exclude_seen, std::move(candidates), {}, topics_only, explain};
  for (const auto& [modality, names] : given) options.given.push_back({modality, names});
  return options;
}

Reasons AsPairs(const std::vector<std::vector<Reason>>& lists) {
  Reasons pairs(lists.size());
  for (size_t i = 0; i < lists.size(); ++i) {
    for (const auto& [id, share] : lists[i]) pairs[i].emplace_back(id, share);
  }
  return pairs;
}

template <typename Queries>
Recommendations RecommendFor(const Recommender& recommender, const Queries& queries,
                             const RecommendOptions& options, const py::object& progress) {
  return Monitored(progress,
                   [&](const Monitor& m) { return recommender.Recommend(queries, options, m); });
}

template <auto kChange>
void Change(Recommender& recommender, const Collection& data, const py::object& progress) {
  Monitored(progress, [&](const Monitor& m) { (recommender.*kChange)(data, m); });
}

// Without a copy, which would cost each query as much as there are display names.
py::typing::Union<Metadata> MetadataOf(const Recommender& recommender) {
  using Held = std::shared_ptr<const Metadata>;
  auto* held = new Held(recommender.metadata());
  const py::capsule owner(held, [](void* pointer) { delete static_cast<Held*>(pointer); });
  return py::cast(held->get(), py::return_value_policy::reference_internal, owner);
}

void BindValues(py::module_& module) {
  using Options = RecommenderOptions;
  using Settings = RecommenderSettings;
  using Result = Recommendations;
  py::enum_<ValidationSplit>(module, "ValidationSplit")
      .value("auto", ValidationSplit::kAuto)
      .value("time", ValidationSplit::kTime)
      .value("contexts", ValidationSplit::kContexts)
      .value("last", ValidationSplit::kLast)
      .value("random", ValidationSplit::kRandom);
  py::class_<Options>(module, "RecommenderOptions")
      .def(py::init<std::string, std::string, std::optional<std::string>, ValidationSplit, size_t,
                    size_t, std::optional<double>, uint64_t, size_t>());
  py::class_<Settings>(module, "RecommenderSettings")
      .def_readonly("target", &Settings::target)
      .def_readonly("transaction_type", &Settings::transaction_type)
      .def_readonly("time", &Settings::time)
      .def_readonly("parents", &Settings::parents)
      .def_readonly("contexts", &Settings::contexts)
      .def_readonly("validation", &Settings::validation)
      .def_readonly("num_topics", &Settings::num_topics)
      .def_readonly("num_starts", &Settings::num_starts)
      .def_readonly("power", &Settings::power);
  py::class_<RecommendOptions>(module, "RecommendOptions").def(py::init(&MakeOptions));
  py::class_<Result>(module, "Recommendations")
      .def_property_readonly("offsets", [](const Result& r) { return ToArray(r.offsets); })
      .def_property_readonly("items", [](const Result& r) { return ToArray(r.items); })
      .def_property_readonly("scores", [](const Result& r) { return ToArray(r.scores); })
      .def_readonly("names", &Result::names)
      .def_readonly("modality", &Result::modality)
      .def_property_readonly("topics", [](const Result& r) { return AsPairs(r.topics); })
      .def_property_readonly("history", [](const Result& r) { return AsPairs(r.history); });
}

}  // namespace

void BindRecommender(py::module_& module) {
  using Path = std::filesystem::path;
  BindValues(module);
  py::class_<Recommender>(module, "Recommender")
      .def(py::init<RecommenderOptions>())
      .def("copy", [](const Recommender& self) { return self; })
      .def_property_readonly("fitted", &Recommender::fitted)
      .def_property_readonly("settings", &Recommender::settings)
      .def_property_readonly("metadata", &MetadataOf)
      .def("container_ids", &Recommender::container_ids)
      .def("fit", &Change<&Recommender::Fit>)
      .def("partial_fit", &Change<&Recommender::PartialFit>)
      .def("recommend_known", &RecommendFor<Names>)
      .def("recommend_new", &RecommendFor<Collection>)
      .def("top_items",
           [](const Recommender& self, size_t n) {
             return Monitored(py::none(), [&](const Monitor& m) { return self.TopItems(n, m); });
           })
      .def("save",
           [](const Recommender& self, const Path& path) {
             Monitored(py::none(), [&](const Monitor& m) { self.Save(path, m); });
           })
      .def_static("load",
                  [](const Path& path) {
                    return Monitored(py::none(),
                                     [&](const Monitor& m) { return Recommender::Load(path, m); });
                  })
      .def("to_bytes", [](const Recommender& self) { return py::bytes(self.ToBytes()); })
      .def_static("from_bytes", [](const py::bytes& bytes) {
        return Recommender::FromBytes(std::string_view(bytes));
      });
  module.def("recommend", [](const MasterModel& model, const Collection& data,
                             const std::string& target, const std::string& type,
                             const RecommendOptions& options, const py::object& progress) {
    return Monitored(progress, [&](const Monitor& m) {
      return Recommend(model, data, target, type, options, m);
    });
  });
}

}  // namespace transartm::python
