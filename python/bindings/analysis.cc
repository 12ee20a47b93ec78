// Hierarchies, search and segments.

#include <pybind11/stl/filesystem.h>

#include "common.h"
#include "transartm/hierarchy.h"
#include "transartm/search.h"
#include "transartm/segments.h"

namespace transartm::python {
namespace {

using Matrices = std::pair<py::array_t<float>, py::array_t<float>>;
using Names = std::vector<std::string>;
using Positions = py::array_t<int64_t>;
using HitColumns = std::tuple<Positions, Positions, py::array_t<float>>;

template <typename Find>
Matrices LinkArrays(Find find) {
  TopicLinks links = Monitored(py::none(), find);
  return {ToArray(std::move(links.psi)), ToArray(std::move(links.shares))};
}

void BindHierarchy(py::module_& module) {
  module.def(
      "parent_counts",
      [](const ModelState& parent) {
        Parameters parameters;
        ParentCounts::Of(parent).Describe(parameters);
        return ToDict(parameters);
      },
      "parent"_a);
  module.def(
      "parent_links",
      [](const Regularizer& regularizer, const ModelState& model) {
        return LinkArrays([&](const Monitor& m) {
          return dynamic_cast<const ParentTopics&>(regularizer).Links(model, m);
        });
      },
      "regularizer"_a, "model"_a);

  py::class_<Hierarchy>(module, "Hierarchy")
      .def(py::init([](std::vector<MasterModel> levels, std::optional<double> strength,
                       std::optional<double> sparsing) {
             const HierarchyOptions usual;
             return Hierarchy(std::move(levels), {strength.value_or(usual.strength),
                                                  sparsing.value_or(usual.sparsing)});
           }),
           "levels"_a, "strength"_a, "sparsing"_a)
      .def_property_readonly("strength", [](const Hierarchy& h) { return h.options().strength; })
      .def_property_readonly("sparsing", [](const Hierarchy& h) { return h.options().sparsing; })
      .def_property_readonly("num_levels", &Hierarchy::num_levels)
      .def("level", py::overload_cast<size_t>(&Hierarchy::level), "index"_a,
           py::return_value_policy::reference_internal)
      .def("link", &Hierarchy::Link, "level"_a)
      .def(
          "fit",
          [](Hierarchy& h, const Collection& data, size_t first_level, const py::object& progress) {
            Monitored(progress, [&](const Monitor& m) { h.Fit(data, first_level, m); });
          },
          "data"_a, "first_level"_a, "progress"_a)
      .def(
          "links",
          [](const Hierarchy& h, size_t level) {
            return LinkArrays([&](const Monitor& m) { return h.Links(level, m); });
          },
          "level"_a)
      .def(
          "save",
          [](const Hierarchy& h, const std::filesystem::path& path) {
            Monitored(py::none(), [&](const Monitor& m) { h.Save(path, m); });
          },
          "path"_a)
      .def_static(
          "load",
          [](const std::filesystem::path& path) {
            return Monitored(py::none(),
                             [&](const Monitor& m) { return Hierarchy::Load(path, m); });
          },
          "path"_a);
}

template <typename Find>
HitColumns Columns(Find find) {
  std::vector<int64_t> queries, items;
  std::vector<float> scores;
  for (const Hit& hit : Monitored(py::none(), find)) {
    queries.push_back(static_cast<int64_t>(hit.query));
    items.push_back(static_cast<int64_t>(hit.item));
    scores.push_back(hit.score);
  }
  return {ToArray(queries), ToArray(items), ToArray(scores)};
}

void BindSearch(py::module_& module) {
  module.attr("DEFAULT_BLEND") = SearchIndex::kDefaultBlend;
  py::class_<SearchIndex>(module, "SearchIndex")
      .def(py::init([](const MasterModel& model, const Collection& data, double blend,
                       const py::object& progress) {
             return Monitored(progress,
                              [&](const Monitor& m) { return SearchIndex(model, data, blend, m); });
           }),
           "model"_a, "data"_a, "blend"_a, "progress"_a)
      .def("container_ids", &SearchIndex::container_ids,
           py::return_value_policy::reference_internal)
      .def(
          "search",
          [](const SearchIndex& index, const Collection& queries, size_t count) {
            return Columns([&](const Monitor& m) { return index.Search(queries, count, m); });
          },
          "queries"_a, "count"_a)
      .def(
          "neighbours",
          [](const SearchIndex& index, const std::vector<size_t>& positions, size_t count) {
            return Columns([&](const Monitor& m) { return index.Neighbours(positions, count, m); });
          },
          "positions"_a, "count"_a);
  module.def(
      "typical_containers",
      [](const MasterModel& model, const Collection& data, size_t count, double min_length) {
        return Columns(
            [&](const Monitor& m) { return TypicalContainers(model, data, count, min_length, m); });
      },
      "model"_a, "data"_a, "count"_a, "min_length"_a);
  module.def(
      "similar_vertices",
      [](const MasterModel& model, const std::vector<VertexId>& vertices, BlockId block,
         size_t count) {
        return Columns(
            [&](const Monitor& m) { return SimilarVertices(model, vertices, block, count, m); });
      },
      "model"_a, "vertices"_a, "block"_a, "count"_a);
}

// The topics, and the number of transactions in each container.
std::pair<py::array_t<float>, Positions> TopicsOfTransactions(const MasterModel& model,
                                                              const Collection& data,
                                                              const py::object& progress) {
  std::vector<int64_t> lengths;
  Matrix topics = Monitored(progress, [&](const Monitor& monitor) {
    for (size_t index = 0; index < data.num_batches(); ++index) {
      const std::shared_ptr<const Batch> batch = data.LoadBatch(index);
      for (size_t d = 0; d < batch->num_containers(); ++d) {
        lengths.push_back(batch->container_offsets[d + 1] - batch->container_offsets[d]);
      }
    }
    return TransactionTopics(model, data, monitor);
  });
  return {ToArray(std::move(topics)), ToArray(lengths)};
}

// The container, begin, end and topic of one segment after another.
Positions Segments(const MasterModel& model, const Collection& data, std::optional<double> penalty,
                   double purity, double cohesion, const std::vector<Names>& scope,
                   const py::object& progress) {
  const SegmentOptions options{penalty, purity, cohesion, {scope.at(0), scope.at(1), scope.at(2)}};
  std::vector<int64_t> values;
  for (const Segment& segment : Monitored(
           progress, [&](const Monitor& m) { return FindSegments(model, data, options, m); })) {
    for (const size_t value : {segment.container, segment.begin, segment.end, segment.topic}) {
      values.push_back(static_cast<int64_t>(value));
    }
  }
  return ToArray(values);
}

}  // namespace

void BindAnalysis(py::module_& module) {
  BindHierarchy(module);
  BindSearch(module);
  module.attr("DEFAULT_COHESION") = SegmentOptions().cohesion;
  module.attr("DEFAULT_PURITY") = SegmentOptions().purity;
  module.def("transaction_topics", &TopicsOfTransactions, "model"_a, "data"_a, "progress"_a);
  module.def("segments", &Segments, "model"_a, "data"_a, "penalty"_a, "purity"_a, "cohesion"_a,
             "scope"_a, "progress"_a);
}

}  // namespace transartm::python
