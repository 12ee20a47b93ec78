// Streams and surprise.

#include "transartm/streams.h"

#include <pybind11/stl/filesystem.h>

#include "common.h"
#include "transartm/limits.h"
#include "transartm/surprise.h"

namespace transartm::python {
namespace {

using Names = std::vector<std::string>;
using Past = std::optional<const ThetaTracker*>;

void PartialFit(MasterModel& model, const Collection& data, double decay,
                std::optional<size_t> passes, std::optional<size_t> max_vertices,
                const Names& new_topics, double min_gain, Past past, const py::object& progress) {
  const PartialFitOptions options{decay,      passes,   max_vertices,
                                  new_topics, min_gain, past.value_or(nullptr)};
  Monitored(progress, [&](const Monitor& m) { model.PartialFit(data, options, m); });
}

void BindTracker(py::module_& module) {
  py::class_<ThetaTracker>(module, "ThetaTracker")
      .def(py::init([](size_t max_containers, std::optional<double> half_life) {
             return ThetaTracker({max_containers, half_life});
           }),
           "max_containers"_a, "half_life"_a)
      .def("__len__", &ThetaTracker::size)
      .def("contains", &ThetaTracker::contains, "id"_a)
      .def_property_readonly("metadata", &ThetaTracker::metadata)
      .def(
          "update",
          [](ThetaTracker& tracker, const MasterModel& model, const Collection& data,
             const py::object& progress) {
            return ToArray(Monitored(
                progress, [&](const Monitor& m) { return tracker.Update(model, data, m).values; }));
          },
          "model"_a, "data"_a, "progress"_a)
      .def(
          "get",
          [](const ThetaTracker& tracker, const MasterModel& model,
             const std::optional<Names>& ids) {
            Theta theta =
                Monitored(py::none(), [&](const Monitor&) { return tracker.Get(model, ids); });
            return std::pair(std::move(theta.container_ids), ToArray(std::move(theta.values)));
          },
          "model"_a, "ids"_a)
      .def(
          "save",
          [](const ThetaTracker& tracker, const std::filesystem::path& path) {
            Monitored(py::none(), [&](const Monitor& m) { tracker.Save(path, m); });
          },
          "path"_a)
      .def_static(
          "load",
          [](const std::filesystem::path& path) {
            return Monitored(py::none(),
                             [&](const Monitor& m) { return ThetaTracker::Load(path, m); });
          },
          "path"_a)
      .def("to_bytes", [](const ThetaTracker& tracker) { return py::bytes(tracker.ToBytes()); })
      .def_static(
          "from_bytes",
          [](const py::bytes& bytes) { return ThetaTracker::FromBytes(std::string_view(bytes)); },
          "bytes"_a);
  module.attr("DEFAULT_MAX_CONTAINERS") = ThetaTracker::Options().max_containers;
}

template <auto kMember>
auto Column(const Surprises& scored) {
  return ToArray(scored.*kMember);
}

py::array_t<double> PValues(const Surprises& scored,
                            const std::optional<std::map<std::string, Array<double>>>& given) {
  if (!given)
    return ToArray(Monitored(py::none(), [&](const Monitor&) { return scored.PValues(); }));
  SurpriseReference reference;
  for (const auto& [type, values] : *given) {
    reference[type].assign(values.data(), values.data() + values.size());
  }
  return ToArray(
      Monitored(py::none(), [&](const Monitor&) { return scored.PValues(std::move(reference)); }));
}

void BindSurprise(py::module_& module) {
  py::class_<Surprises>(module, "Surprises")
      .def_property_readonly("surprise", &Column<&Surprises::surprise>)
      .def_property_readonly("rarity", &Column<&Surprises::rarity>)
      .def_property_readonly("num_vertices", &Column<&Surprises::num_vertices>)
      .def_property_readonly("num_unknown", &Column<&Surprises::num_unknown>)
      .def_property_readonly("types", &Column<&Surprises::types>)
      .def_readonly("type_names", &Surprises::type_names)
      .def_readonly("in_training", &Surprises::in_training)
      .def("p_values", &PValues, "reference"_a);
  module.def(
      "surprise",
      [](const MasterModel& model, const Collection& data, std::optional<bool> in_training,
         Past past, const py::object& progress) {
        return Monitored(progress, [&](const Monitor& m) {
          return Surprise(model, data, {in_training, past.value_or(nullptr)}, m);
        });
      },
      "model"_a, "data"_a, "in_training"_a, "past"_a, "progress"_a);
}

}  // namespace

void BindStreams(py::module_& module) {
  module.attr("MAX_TOPICS") = kMaxTopics;
  BindTracker(module);
  BindSurprise(module);
  module.def("partial_fit", &PartialFit, "model"_a, "data"_a, "decay"_a, "passes"_a,
             "max_vertices"_a, "new_topics"_a, "min_gain"_a, "past"_a, "progress"_a);
  module.def(
      "merge",
      [](MasterModel& model, const MasterModel& other, const MasterModel& start) {
        Monitored(py::none(), [&](const Monitor& m) { model.Merge(other, start, m); });
      },
      "model"_a, "other"_a, "start"_a);
}

}  // namespace transartm::python
