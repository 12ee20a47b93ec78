// Scoring a model, or lists of vertices, outside a fit.

#include "common.h"
#include "transartm/scores/coherence.h"
#include "transartm/scores/stability.h"
#include "transartm/scoring.h"

namespace transartm::python {
namespace {

using Doubles = std::vector<double>;

NamedValues Measure(const MasterModel& model, const Collection& data,
                    const std::vector<std::shared_ptr<const Score>>& scores, bool held_out,
                    const py::object& progress) {
  return Monitored(progress, [&](const Monitor& monitor) {
    return MeasureScores(model, data, scores, held_out, monitor);
  });
}

std::pair<std::vector<size_t>, TopicTable::Columns> MeasureTopics(
    const MasterModel& model, const Score& score, BlockId block,
    const std::optional<Collection>& data) {
  const auto* by_topic = dynamic_cast<const TopicScore*>(&score);
  if (!by_topic) throw py::value_error(score.name() + " has no value for each topic; use evaluate");
  TopicTable table = Monitored(py::none(), [&](const Monitor& monitor) {
    if (!data) return by_topic->MeasureTopics(*model.state(), block);
    const ScoredCollection source = ScoredWith(model, *data, monitor);
    return by_topic->MeasureTopics(*model.state(), block, &source);
  });
  return {std::move(table.topics), std::move(table.columns)};
}

std::pair<Doubles, Doubles> OfLists(const std::vector<std::vector<std::string>>& lists,
                                    const std::string& type, const std::string& modality,
                                    const Collection& data, bool umass, size_t window,
                                    bool as_gensim) {
  ListCoherence result = Monitored(py::none(), [&](const Monitor& monitor) {
    const auto measure = umass ? CoherenceMeasure::kUMass : CoherenceMeasure::kNpmi;
    return MeasureCoherence(lists, {type, modality}, data, measure, {window, as_gensim}, monitor);
  });
  return {std::move(result.values), std::move(result.missing_shares)};
}

std::vector<std::tuple<size_t, size_t, double>> Match(const ModelState& model, BlockId block,
                                                      const ModelState& other, BlockId other_block,
                                                      size_t n) {
  return Monitored(py::none(), [&](const Monitor& monitor) {
    std::vector<std::tuple<size_t, size_t, double>> rows;
    for (const TopicMatch& match : MatchTopics(model, block, other, other_block, {n}, monitor)) {
      rows.emplace_back(match.topic, match.other_topic, match.overlap);
    }
    return rows;
  });
}

}  // namespace

void BindScores(py::module_& module) {
  module.def("measure_scores", &Measure, "model"_a, "data"_a, "scores"_a, "held_out"_a,
             "progress"_a);
  module.def("measure_topics", &MeasureTopics, "model"_a, "score"_a, "block"_a, "data"_a);
  module.def("coherence", &OfLists, "lists"_a, "type"_a, "modality"_a, "data"_a, "umass"_a,
             "window"_a, "as_gensim"_a);
  module.def("match_topics", &Match, "model"_a, "block"_a, "other"_a, "other_block"_a, "n"_a);
}

}  // namespace transartm::python
