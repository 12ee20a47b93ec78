// Simulated data, and the measures of ranking.

#include "common.h"
#include "transartm/ranking_task.h"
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

RankingTask MakeTask(const Collection& train, const Collection& test, const std::string& target,
                     const std::string& type, const std::vector<std::string>& context,
                     bool exclude_seen, const std::optional<Collection>& history,
                     const py::object& progress) {
  const RankingTaskOptions options{target, type, context, exclude_seen,
                                   history ? &*history : nullptr};
  return Monitored(
      progress, [&](const Monitor& monitor) { return RankingTask(train, test, options, monitor); });
}

// The lists lie end to end in `codes`, which are positions in `names`.
RankingMeter ScoreLists(const RankingTask& task, const Array<int64_t>& sizes,
                        const Array<int64_t>& codes, const std::vector<std::string>& names,
                        const std::vector<size_t>& ks) {
  return Monitored(py::none(), [&](const Monitor& monitor) {
    std::vector<uint32_t> items;
    for (const std::string& name : names) {
      items.push_back(task.items().Find(0, name).value_or(task.items().size()));
    }
    RankedLists lists;
    const int64_t* code = codes.data();
    for (const int64_t size : AsSpan(sizes)) {
      for (uint32_t& item : lists.emplace_back(size)) item = items[*code++];
    }
    return task.Score(lists, ks, monitor);
  });
}

template <typename Get>
py::list ByMetric(Get get) {
  py::list values;
  for (size_t m = 0; m < kNumRankingMetrics; ++m) values.append(get(static_cast<RankingMetric>(m)));
  return values;
}

template <typename Get>
py::list ByQuery(const RankingTask& task, Get get) {
  py::list values;
  for (size_t query = 0; query < task.num_queries(); ++query) values.append(get(query));
  return values;
}

void BindRanking(py::module_& module) {
  py::class_<RankingMeter>(module, "RankingMeter")
      .def(
          "values",
          [](const RankingMeter& self, size_t k) {
            return ByMetric([&](RankingMetric metric) { return ToArray(self.Values(metric, k)); });
          },
          "k"_a)
      .def(
          "means",
          [](const RankingMeter& self, size_t k) {
            return ByMetric([&](RankingMetric metric) {
              const Estimate estimate = self.Mean(metric, k);
              return py::make_tuple(estimate.mean, estimate.standard_error);
            });
          },
          "k"_a);

  using Task = RankingTask;
  py::class_<Task>(module, "RankingTask")
      .def(py::init(&MakeTask), "train"_a, "test"_a, "target"_a, "type"_a, "context"_a,
           "exclude_seen"_a, "history"_a, "progress"_a)
      .def_property_readonly("num_queries", &Task::num_queries)
      .def_property_readonly("seen_share", &Task::seen_share)
      .def_property_readonly("unknown_share", &Task::unknown_share)
      .def_property_readonly("target", [](const Task& self) { return self.options().target; })
      .def_property_readonly("transaction_type",
                             [](const Task& self) { return self.options().transaction_type; })
      .def("containers",
           [](const Task& self) {
             return ByQuery(self, [&](size_t q) { return self.container(q); });
           })
      .def(
          "context",
          [](const Task& self, size_t place) {
            return ByQuery(self, [&](size_t q) { return self.context(q).at(place); });
          },
          "place"_a)
      .def(
          "histories",
          [](const Task& self, size_t first, size_t max_edges) {
            return Monitored(py::none(), [&](const Monitor& monitor) {
              return self.Histories(first, max_edges, monitor);
            });
          },
          "first"_a, "max_edges"_a)
      .def("score", &ScoreLists, "sizes"_a, "codes"_a, "names"_a, "ks"_a)
      .def(
          "score_popular",
          [](const Task& self, const std::vector<size_t>& ks) {
            return Monitored(py::none(), [&](const Monitor& monitor) {
              return self.Score(self.MostPopular(ks.at(ks.size() - 1), monitor), ks, monitor);
            });
          },
          "ks"_a);
}

}  // namespace

void BindExperiments(py::module_& module) {
  BindSimulation(module);
  BindRanking(module);
}

}  // namespace transartm::python
