#include "transartm/survey.h"

#include <cmath>
#include <map>
#include <numeric>

#include "analysis/block_shares.h"
#include "analysis/interval_counter.h"
#include "analysis/leaders.h"
#include "em/e_step.h"
#include "em/learning.h"
#include "model/checks.h"
#include "transartm/overview.h"

namespace transartm {
namespace {

// r_vt: how well a vertex stands for a topic, from 0 to 1.
class Telling {
 public:
  Telling(const ModelState& model, const Monitor& monitor)
      : model_(model),
        factors_(VertexShares(model, monitor)),
        largest_(model.layout->block_rows.size(), model.num_topics()) {
    StopCheck check_stop(monitor);
    for (VertexId row = 0; row < factors_.size(); ++row) {
      check_stop();
      const float factor = factors_[row] = factors_[row] > 0 ? 1 / std::sqrt(factors_[row]) : 0;
      const std::span<const float> phi = (*model.phi)[row];
      float* largest = largest_.data(model.layout->vocabulary->block_of(row));
      for (size_t t = 0; t < phi.size(); ++t) largest[t] = std::max(largest[t], phi[t] * factor);
    }
  }

  float operator()(VertexId row, size_t topic) const {
    const float value = (*model_.phi)[row][topic] * factors_[row];
    return value > 0 ? value / largest_[model_.layout->vocabulary->block_of(row)][topic] : 0;
  }

 private:
  const ModelState& model_;
  std::vector<float> factors_;
  Matrix largest_;
};

double MeanLength(const Collection& data) {
  const Statistics& totals = data.statistics();
  double weight = 0;
  for (const auto* each : {&totals.single_weights, &totals.joint_weights}) {
    weight = std::accumulate(each->begin(), each->end(), weight);
  }
  return weight / static_cast<double>(std::max<size_t>(data.num_containers(), 1));
}

class Surveyor {
 public:
  Surveyor(const ModelState& model, const Collection& data, const VertexMap& vertices,
           const SurveyOptions& options, const Monitor& monitor)
      : model_(model),
        vocabulary_(data.vocabulary()),
        vertices_(vertices),
        options_(options),
        main_rows_(RowsOf(model, options.main_block)),
        telling_(model, monitor),
        short_length_(MeanLength(data) / 2),
        containers_(model.num_topics(), Leaders<TypicalContainer>(options.count)) {}

  void Add(const Window& window) {
    for (size_t d = window.first; d < window.last; ++d) {
      const Batch& batch = *window.batch;
      const size_t first = batch.container_offsets[d], last = batch.container_offsets[d + 1];
      ContainerProfile profile{std::string(batch.container_ids[d])};
      for (size_t x = first; x < last; ++x) profile.length += batch.weights[x];
      const Leaders<size_t> topics = Largest(
          window.theta[d - window.first], window.known[d - window.first] * Survey::kProfileTopics);
      for (const auto& [theta, topic] : topics.entries()) {
        profile.topics.emplace_back(topic, theta);
        const auto score =
            static_cast<float>(theta * profile.length / (profile.length + short_length_));
        if (!containers_[topic].Admits(score)) continue;
        const TypicalContainer typical{position_, theta, Tell(batch, first, last, topic)};
        containers_[topic].OfferUnlike(score, typical, [&](const auto& other) {
          const bool is_specific = typical.vertices.size() == Survey::kTellingVertices;
          return other.item.vertices == typical.vertices && (is_specific || other.score == score);
        });
      }
      for (size_t x = first; x < last && !batch.edge_offsets.empty(); ++x) {
        AddTransaction(batch.edge(x), window.log_p[x - window.first_edge()], profile);
      }
      if (options_.keep_profiles) profiles_.push_back(std::move(profile));
      ++position_;
    }
  }

  Survey Finish(Evaluation evaluation) {
    Survey survey{std::move(evaluation), std::move(profiles_)};
    for (size_t t = 0; t < model_.num_topics(); ++t) {
      auto& containers = survey.typical_containers.emplace_back();
      for (const auto& entry : containers_[t].entries()) containers.push_back(entry.item);
      auto& transactions = survey.typical_transactions.emplace_back();
      for (const auto& [type, by_topic] : transactions_) {
        for (const auto& entry : by_topic[t].entries()) transactions.push_back({type, entry.item});
      }
    }
    return survey;
  }

 private:
  using Rows = std::vector<VertexId>;

  bool IsMain(VertexId row) const { return row >= main_rows_.begin && row < main_rows_.end; }

  // The vertices of the main block in the edges [first, last) that stand most for the topic.
  Rows Tell(const Batch& batch, size_t first, size_t last, size_t topic) const {
    std::map<VertexId, float> weights;
    for (size_t x = first; x < last; ++x) {
      for (const VertexId vertex : batch.edge(x)) {
        const VertexId row = vertices_.rows()[vertex];
        if (IsMain(row)) weights[row] += batch.weights[x];
      }
    }
    Leaders<VertexId> best(Survey::kTellingVertices);
    for (const auto& [row, weight] : weights) {
      best.Offer(std::sqrt(weight) * telling_(row, topic), row);
    }
    Rows rows;
    for (const auto& entry : best.entries()) rows.push_back(entry.item);
    return rows;
  }

  VertexId Lead(const Rows& rows) const {
    const auto main = std::ranges::find_if(rows, [&](VertexId row) { return IsMain(row); });
    return main == rows.end() ? rows[0] : *main;
  }

  void AddTransaction(std::span<const VertexId> edge, float log_p,
                      const ContainerProfile& profile) {
    if (edge.size() < 2 || log_p == simd::kImpossible || vertices_.CountUnknown(edge) > 0) return;
    const BlockId block = vocabulary_.block_of(edge[0]);
    if (vertices_.Factor(block, edge.size()) == 0) return;
    auto& by_topic = transactions_
                         .try_emplace(vocabulary_.blocks()[block].type, model_.num_topics(),
                                      Leaders<Rows>(options_.count))
                         .first->second;
    rows_.clear();
    for (const VertexId vertex : edge) rows_.push_back(vertices_.rows()[vertex]);
    for (const auto& [topic, theta] : profile.topics) {
      float score = 0;
      for (const VertexId row : rows_) score += telling_(row, topic);
      score /= std::sqrt(static_cast<float>(rows_.size()));
      if (!by_topic[topic].Admits(score)) continue;
      double log_posterior = std::log(theta) - log_p;
      for (const VertexId row : rows_) log_posterior += std::log((*model_.phi)[row][topic]);
      score *= static_cast<float>(std::exp(std::min(log_posterior, 0.0)));
      if (!by_topic[topic].Admits(score)) continue;
      by_topic[topic].OfferUnlike(
          score, rows_, [&](const auto& other) { return Lead(other.item) == Lead(rows_); });
    }
  }

  const ModelState& model_;
  const Vocabulary& vocabulary_;
  const VertexMap& vertices_;
  const SurveyOptions options_;
  const RowRange main_rows_;
  const Telling telling_;
  const double short_length_;
  std::vector<ContainerProfile> profiles_;
  std::vector<Leaders<TypicalContainer>> containers_;
  std::map<std::string, std::vector<Leaders<Rows>>> transactions_;  // by type and topic
  size_t position_ = 0;
  Rows rows_;
};

}  // namespace

Survey SurveyContainers(const MasterModel& model, const Collection& data,
                        const SurveyOptions& survey_options, const Monitor& monitor) {
  const std::shared_ptr<const ModelState> state = model.state();
  const std::shared_ptr<const ModelOptions> given = model.options();
  const ModelOptions options = WithoutTrainingKnowledge(*given).value_or(*given);
  CheckOrder(options, data);
  ProcessorPool pool(options.num_threads, monitor);
  EStep e_step(options, *state->layout, data, pool);
  if (!e_step.vertices().any_known()) throw InvalidArgument(NothingKnown(*state->layout, data));
  Surveyor surveyor(*state, data, e_step.vertices(), survey_options, monitor);
  const std::optional<BlockId> time = survey_options.time_block;
  IntervalCounter intervals(*state, e_step.vertices(), time ? RowsOf(*state, *time) : RowRange());
  const auto add = [&](const Window& window) {
    surveyor.Add(window);
    if (time) intervals.Add(window);
  };
  Survey survey = surveyor.Finish(
      e_step.Run(*state, {.parts = WholeBatches(0, data.num_batches()), .on_window = add}));
  survey.interval_counts = intervals.Finish();
  return survey;
}

}  // namespace transartm
