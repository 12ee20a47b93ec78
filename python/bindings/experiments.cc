// Simulated data, and the measures of ranking.

#include "common.h"
#include "transartm/simulation.h"

namespace transartm::python {
namespace {

Simulation MakeSimulation(const py::dict& settings,
                          std::optional<std::vector<std::vector<size_t>>> types) {
  const Parameters values = ToParameters(settings);
  SimulationOptions options;
  for (const auto& [name, count] : {std::pair{"num_topics", &options.num_topics},
                                    {"num_background_topics", &options.num_background_topics},
                                    {"num_containers", &options.num_containers},
                                    {"num_classes", &options.num_classes},
                                    {"num_vertices", &options.num_vertices},
                                    {"num_edges", &options.num_edges}}) {
    *count = values.Count(name, *count);
  }
  options.sparsity = values.Number("sparsity", options.sparsity);
  options.dominance = values.Number("dominance", options.dominance);
  options.dominant_share = values.Number("dominant_share", options.dominant_share);
  options.seed = values.Count("seed", options.seed);
  if (types) options.types = std::move(*types);
  return Monitored(py::none(),
                   [&](const Monitor& monitor) { return Simulation(options, monitor); });
}

void BindSimulation(py::module_& module) {
  py::enum_<SimulatedLayout>(module, "SimulatedLayout")
      .value("TRANSACTIONS", SimulatedLayout::kTransactions)
      .value("MULTIMODAL", SimulatedLayout::kMultimodal)
      .value("PLSA", SimulatedLayout::kPlsa);

  py::class_<Simulation>(module, "Simulation")
      .def(py::init(&MakeSimulation), "settings"_a, "types"_a)
      .def_property_readonly("vocabulary", &Simulation::vocabulary)
      .def("theta", [](const Simulation& self) { return ToArray(self.theta()); })
      .def("phi", [](const Simulation& self) { return ToArray(self.phi()); })
      .def("classes",
           [](const Simulation& self) {
             std::vector<int64_t> classes(self.options().num_containers);
             for (size_t d = 0; d < classes.size(); ++d) classes[d] = self.class_of(d);
             return ToArray(classes);
           })
      .def(
          "draw",
          [](const Simulation& self, SimulatedLayout layout, const py::object& progress) {
            return Monitored(
                progress, [&](const Monitor& monitor) { return self.Draw(layout, {}, monitor); });
          },
          "layout"_a, "progress"_a);
}

}  // namespace

void BindExperiments(py::module_& module) { BindSimulation(module); }

}  // namespace transartm::python
