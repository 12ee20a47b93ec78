// What the report and the plots show.

#include "transartm/overview.h"

#include "common.h"
#include "transartm/survey.h"

namespace transartm::python {
namespace {

using Rows = std::vector<VertexId>;
// For each query its (item, score).
using Matches = std::vector<std::vector<std::pair<size_t, float>>>;

Matches ByQuery(const std::vector<Hit>& hits, size_t num_queries) {
  Matches matches(num_queries);
  for (const Hit& hit : hits) matches[hit.query].emplace_back(hit.item, hit.score);
  return matches;
}

Matches Probabilities(const VertexLists& lists) {
  Matches matches(lists.size());
  for (size_t t = 0; t < lists.size(); ++t) {
    for (const RankedVertex& each : lists[t])
      matches[t].emplace_back(each.vertex, each.probability);
  }
  return matches;
}

void BindVertices(py::module_& module) {
  module.def("main_block", &MainBlock, "state"_a, "modality"_a, "type"_a, "time"_a);
  module.def(
      "vertex_shares",
      [](const ModelState& state) {
        return ToArray(
            Monitored(py::none(), [&](const Monitor& m) { return VertexShares(state, m); }));
      },
      "state"_a);
  module.def(
      "topics_of_vertices",
      [](const ModelState& state, const Rows& rows, size_t count) {
        return Monitored(py::none(), [&](const Monitor& m) {
          return ByQuery(TopicsOfVertices(state, rows, count, m), rows.size());
        });
      },
      "state"_a, "rows"_a, "count"_a);
  py::class_<VertexRanking>(module, "VertexRanking")
      .def(py::init([](const ModelState& state, BlockId block, size_t count) {
             return Monitored(py::none(), [&](const Monitor& m) {
               return VertexRanking(state, block, count, m);
             });
           }),
           "state"_a, "block"_a, "count"_a)
      .def(
          "top",
          [](const VertexRanking& ranking, size_t count, double relevance) {
            return Probabilities(ranking.Top(count, relevance));
          },
          "count"_a, "relevance"_a)
      .def("candidates", [](const VertexRanking& r) { return Probabilities(r.candidates()); })
      .def("diversity", &VertexRanking::Diversity, "count"_a, "relevance"_a)
      .def("distinct_relevance", &VertexRanking::DistinctRelevance);
  module.attr("RELEVANCE_STEPS") = VertexRanking::kSteps;
}

py::dict MapOf(const ModelState& state, BlockId block) {
  const TopicMap map =
      Monitored(py::none(), [&](const Monitor& m) { return MapTopics(state, block, m); });
  py::list discs, duplicates;
  for (const auto& [x, y, radius] : map.discs) discs.append(py::make_tuple(x, y, radius));
  for (const auto& [first, second, score] : map.duplicates) {
    duplicates.append(py::make_tuple(first, second, score));
  }
  return py::dict("discs"_a = discs, "duplicates"_a = duplicates,
                  "neighbours"_a = ByQuery(map.neighbours, map.discs.size()));
}

py::dict TrendsOf(const ModelState& state, BlockId block, const std::optional<Array<float>>& given,
                  std::optional<size_t> most_points) {
  const Matrix counts = given ? ToMatrix(*given) : ExpectedCounts(state, block);
  Trends trends = Monitored(py::none(), [&](const Monitor& m) {
    return TopicTrends(state, block, counts, most_points, m);
  });
  py::list intervals;
  for (const VertexId row : trends.intervals) intervals.append(state.layout->vocabulary->name(row));
  return py::dict("intervals"_a = intervals, "volumes"_a = trends.volumes,
                  "shares"_a = ToArray(std::move(trends.shares)),
                  "unevenness"_a = trends.unevenness);
}

py::array_t<float> IntervalCounts(const MasterModel& model, const Collection& data, BlockId block) {
  const SurveyOptions options{.count = 0, .keep_profiles = false, .time_block = block};
  return ToArray(Monitored(py::none(), [&](const Monitor& m) {
    return SurveyContainers(model, data, options, m).interval_counts;
  }));
}

py::dict SurveyOf(const MasterModel& model, const Collection& data, BlockId block,
                  std::optional<BlockId> time_block) {
  const SurveyOptions options{.main_block = block, .time_block = time_block};
  Survey survey = Monitored(
      py::none(), [&](const Monitor& m) { return SurveyContainers(model, data, options, m); });
  py::list profiles, containers, transactions;
  for (const auto& [id, length, topics] : survey.containers) {
    profiles.append(py::make_tuple(id, length, topics));
  }
  for (size_t t = 0; t < survey.typical_containers.size(); ++t) {
    py::list own_containers, own_transactions;
    for (const auto& [position, theta, vertices] : survey.typical_containers[t]) {
      own_containers.append(py::make_tuple(position, theta, vertices));
    }
    for (const auto& [type, vertices] : survey.typical_transactions[t]) {
      own_transactions.append(py::make_tuple(type, vertices));
    }
    containers.append(own_containers);
    transactions.append(own_transactions);
  }
  const Likelihood total = survey.evaluation.Total();
  return py::dict("profiles"_a = profiles, "containers"_a = containers,
                  "transactions"_a = transactions, "unknown_share"_a = total.UnknownShare(),
                  "interval_counts"_a = ToArray(std::move(survey.interval_counts)),
                  "zero_share"_a = total.ZeroShare(),
                  "unknown_containers"_a = survey.evaluation.num_unknown_containers,
                  "emptied_containers"_a = survey.evaluation.num_emptied_containers);
}

}  // namespace

void BindOverview(py::module_& module) {
  BindVertices(module);
  module.attr("MOST_MAPPED_TOPICS") = TopicMap::kMostTopics;
  module.def("map_topics", &MapOf, "state"_a, "block"_a);
  module.def("topic_trends", &TrendsOf, "state"_a, "block"_a, "counts"_a, "most_points"_a);
  module.def("interval_counts", &IntervalCounts, "model"_a, "data"_a, "block"_a);
  module.def("survey_containers", &SurveyOf, "model"_a, "data"_a, "block"_a, "time_block"_a);
  module.def(
      "sample_containers",
      [](const Collection& data, size_t num_topics, const py::object& progress) {
        return Monitored(progress,
                         [&](const Monitor& m) { return SampleContainers(data, num_topics, m); });
      },
      "data"_a, "num_topics"_a, "progress"_a);
}

}  // namespace transartm::python
