#include "transartm/model.h"

#include <pybind11/stl/filesystem.h>

#include "common.h"

namespace transartm::python {
namespace {

using OptionalPath = std::optional<std::filesystem::path>;
using Validation = std::optional<const Collection*>;
using Seconds = std::optional<double>;

Checkpoint ToCheckpoint(const OptionalPath& path, Seconds seconds) {
  return {path ? path->string() : "", seconds};
}

void Fit(MasterModel& model, const Collection& data, std::optional<size_t> max_passes,
         const OptionalPath& checkpoint, Seconds seconds, Validation validation,
         const py::object& progress) {
  Monitored(progress, [&](const Monitor& monitor) {
    model.Fit(data,
              {.max_passes = max_passes,
               .checkpoint = ToCheckpoint(checkpoint, seconds),
               .validation = validation.value_or(nullptr)},
              monitor);
  });
}

void FitOffline(MasterModel& model, const Collection& data, size_t passes, double decay,
                const std::vector<double>& batch_weights, const OptionalPath& checkpoint,
                Seconds seconds, Validation validation, const py::object& progress) {
  Monitored(progress, [&](const Monitor& monitor) {
    model.FitOffline(data,
                     {passes, decay, batch_weights, ToCheckpoint(checkpoint, seconds),
                      validation.value_or(nullptr)},
                     monitor);
  });
}

void FitOnline(MasterModel& model, const Collection& data, bool asynchronous,
               std::optional<double> tau0, std::optional<double> kappa, size_t update_every,
               const std::vector<std::tuple<size_t, double, double>>& updates,
               const std::vector<double>& batch_weights, const OptionalPath& checkpoint,
               Seconds seconds, Validation validation, const py::object& progress) {
  OnlineOptions options{.asynchronous = asynchronous,
                        .update_every = update_every,
                        .batch_weights = batch_weights,
                        .checkpoint = ToCheckpoint(checkpoint, seconds),
                        .validation = validation.value_or(nullptr)};
  options.tau0 = tau0.value_or(options.tau0);
  options.kappa = kappa.value_or(options.kappa);
  for (const auto& [end, decay, weight] : updates) options.updates.push_back({end, decay, weight});
  Monitored(progress, [&](const Monitor& monitor) { model.FitOnline(data, options, monitor); });
}

std::pair<StringTable, py::array_t<float>> Transform(const MasterModel& model,
                                                     const Collection& data,
                                                     const py::object& progress) {
  Theta theta =
      Monitored(progress, [&](const Monitor& monitor) { return model.Transform(data, monitor); });
  return {std::move(theta.container_ids), ToArray(std::move(theta.values))};
}

std::vector<std::tuple<uint64_t, uint64_t, NamedValues>> HistoryRows(const MasterModel& model) {
  std::vector<std::tuple<uint64_t, uint64_t, NamedValues>> rows;
  for (HistoryRow& row : model.history()) {
    rows.emplace_back(row.update, row.inferred_with, std::move(row.values));
  }
  return rows;
}

}  // namespace

void BindModel(py::module_& module) {
  py::class_<MasterModel>(module, "MasterModel")
      .def(py::init<ModelOptions>(), "options"_a)
      .def("copy", [](const MasterModel& model) { return model; })
      .def_property(
          "options", [](const MasterModel& model) { return *model.options(); },
          &MasterModel::SetOptions)
      .def_property_readonly("fitted", &MasterModel::fitted)
      .def_property_readonly("state", &MasterModel::state)
      .def("history", &HistoryRows)
      .def(
          "initialize",
          [](MasterModel& model, const Collection& data) {
            Monitored(py::none(), [&](const Monitor& m) { model.Initialize(data, m); });
          },
          "data"_a)
      .def("fit", &Fit, "data"_a, "max_passes"_a, "checkpoint"_a, "seconds"_a, "validation"_a,
           "progress"_a)
      .def("fit_offline", &FitOffline, "data"_a, "passes"_a, "decay"_a, "batch_weights"_a,
           "checkpoint"_a, "seconds"_a, "validation"_a, "progress"_a)
      .def("fit_online", &FitOnline, "data"_a, "asynchronous"_a, "tau0"_a, "kappa"_a,
           "update_every"_a, "updates"_a, "batch_weights"_a, "checkpoint"_a, "seconds"_a,
           "validation"_a, "progress"_a)
      .def(
          "process_batch",
          [](const MasterModel& model, const Collection& data) {
            return ToArray(Monitored(
                py::none(), [&](const Monitor& m) { return model.ProcessBatch(data, m); }));
          },
          "data"_a)
      .def(
          "update",
          [](MasterModel& model, const Array<float>& counts, double decay, double weight) {
            Matrix matrix = ToMatrix(counts);
            Monitored(py::none(),
                      [&](const Monitor& m) { model.Update(std::move(matrix), decay, weight, m); });
          },
          "counts"_a, "decay"_a, "weight"_a)
      .def("transform", &Transform, "data"_a, "progress"_a)
      .def(
          "evaluate",
          [](const MasterModel& model, const Collection& data, bool held_out,
             const py::object& progress) {
            return Monitored(progress,
                             [&](const Monitor& m) { return model.Evaluate(data, held_out, m); });
          },
          "data"_a, "held_out"_a, "progress"_a)
      .def(
          "set_phi",
          [](MasterModel& model, const std::string& type, const std::string& modality,
             const std::vector<std::string>& vertices, const Array<float>& phi,
             const std::string& dtype) {
            model.SetPhi({type, modality}, vertices, ToMatrix(phi), dtype);
          },
          "type"_a, "modality"_a, "vertices"_a, "phi"_a, "dtype"_a)
      .def(
          "save",
          [](const MasterModel& model, const std::filesystem::path& path,
             const py::object& progress) {
            Monitored(progress, [&](const Monitor& m) { model.Save(path, m); });
          },
          "path"_a, "progress"_a)
      .def_static(
          "load",
          [](const std::filesystem::path& path, const py::object& progress) {
            return Monitored(progress,
                             [&](const Monitor& m) { return MasterModel::Load(path, m); });
          },
          "path"_a, "progress"_a)
      .def("to_bytes", [](const MasterModel& model) { return py::bytes(model.ToBytes()); })
      .def_static(
          "from_bytes",
          [](const py::bytes& bytes) { return MasterModel::FromBytes(std::string_view(bytes)); },
          "bytes"_a);
}

}  // namespace transartm::python
