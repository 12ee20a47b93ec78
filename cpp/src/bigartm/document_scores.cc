#include "bigartm/document_scores.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/settings.h"
#include "bigartm/phi_scores.h"
#include "bigartm/translation.h"
#include "simd/kernels.h"

namespace transartm::bigartm {
namespace {

using Likelihood = DocumentSums::Likelihood;

void AddTo(Likelihood& sum, const Likelihood& other) {
  sum.raw += other.raw;
  sum.normalizer += other.normalizer;
  sum.zeros += other.zeros;
}

// With weights for types, BigARTM gives the sums by type alone.
Parameters PerplexityFields(std::map<std::string, Likelihood> by_type, const Settings& settings) {
  for (const auto& [type, weight] : settings.type_weights) by_type[type];
  Likelihood total;
  std::vector<std::string> types;
  std::vector<double> raw, normalizer, zeros;
  for (const auto& [type, sums] : by_type) {
    AddTo(total, sums);
    types.push_back(type);
    raw.push_back(sums.raw);
    normalizer.push_back(sums.normalizer);
    zeros.push_back(sums.zeros);
  }
  Parameters fields;
  fields.Set("value", total.normalizer > 0 ? std::exp(-total.raw / total.normalizer) : 0);
  if (settings.type_weights.empty()) {
    fields.Set("raw", total.raw);
    fields.Set("normalizer", total.normalizer);
    fields.Set("zero_words", total.zeros);
  } else {
    fields.Set("transaction_typename_info.transaction_typename", types);
    fields.Set("transaction_typename_info.raw", raw);
    fields.Set("transaction_typename_info.normalizer", normalizer);
    fields.Set("transaction_typename_info.zero_words", zeros);
  }
  return fields;
}

Parameters SnippetFields(const DocumentSums::Sums& sums) {
  std::vector<double> ids, values, sizes;
  for (const auto& [slot, item] : sums.snippet) {
    ids.push_back(item.first);
    values.insert(values.end(), item.second.begin(), item.second.end());
    sizes.push_back(static_cast<double>(item.second.size()));
  }
  Parameters fields;
  fields.Set("item_id", ids);
  fields.Set("values", values);
  fields.Set("values.sizes", sizes);
  return fields;
}

// The usual case, for the one-token edges [first, last). Returns false, adding nothing, if one of
// them is impossible.
bool AddPossibleWords(const Batch& batch, size_t first, size_t last, const float* vertex_weights,
                      const float* log_p, double& raw, double& weights) {
  const VertexId* vertices = batch.vertices.data() + first;
  const float* counts = batch.weights.data() + first;
  double own_raw = 0, own_weights = 0;
  for (size_t i = 0; i < last - first; ++i) {
    const float weight = vertex_weights[vertices[i]] * counts[i];
    if (log_p[i] == simd::kImpossible) return false;
    own_raw += weight * log_p[i];
    own_weights += weight;
  }
  raw += own_raw;
  weights += own_weights;
  return true;
}

void AddSparsity(const Window& window, std::span<const size_t> topics, float eps,
                 DocumentSums::Sums& sums) {
  for (size_t d = 0; d < window.last - window.first; ++d) {
    const float* theta = window.theta.data(d);
    sums.zero_topics += static_cast<double>(
        std::ranges::count_if(topics, [&](size_t t) { return theta[t] < eps; }));
    sums.total_topics += static_cast<double>(topics.size());
  }
}

void AddSnippet(const Window& window, std::span<const int32_t> ids, const Parameters& settings,
                DocumentSums::Sums& sums) {
  const std::vector<double> wanted = settings.Numbers("item_ids");
  const size_t num_slots = settings.Count("num_items", 0);
  for (size_t d = window.first; d < window.last; ++d) {
    const size_t slot = wanted.empty() ? static_cast<uint32_t>(ids[d]) % num_slots
                                       : std::ranges::find(wanted, ids[d]) - wanted.begin();
    if (!wanted.empty() && slot == wanted.size()) continue;
    const std::span<const float> theta = window.theta[d - window.first];
    sums.snippet[slot] = {ids[d], {theta.begin(), theta.end()}};
  }
}

}  // namespace

DocumentSums& DocumentSums::operator+=(const DocumentSums& other) {
  for (size_t i = 0; i < by_score.size(); ++i) {
    const Sums& more = other.by_score[i];
    for (const auto& [type, likelihood] : more.by_type)
      AddTo(by_score[i].by_type[type], likelihood);
    by_score[i].zero_topics += more.zero_topics;
    by_score[i].total_topics += more.total_topics;
    for (const auto& [slot, item] : more.snippet) by_score[i].snippet[slot] = item;
  }
  items += other.items;
  batches += other.batches;
  weight += other.weight;
  weight_in_effect += other.weight_in_effect;
  return *this;
}

void DocumentSums::Report(const Settings& settings, ScoreValues& values) const {
  for (size_t i = 0; i < by_score.size(); ++i) {
    const auto& [kind, parameters] = settings.scores[i].spec;
    const Sums& sums = by_score[i];
    Parameters fields;
    if (kind == "Perplexity") {
      fields = PerplexityFields(sums.by_type, settings);
    } else if (kind == "ThetaSnippet") {
      fields = SnippetFields(sums);
    } else if (kind == "SparsityTheta") {
      fields.Set("value", sums.zero_topics / std::max(sums.total_topics, 1.0));
      fields.Set("zero_topics", sums.zero_topics);
      fields.Set("total_topics", sums.total_topics);
    } else if (kind == "ItemsProcessed") {
      fields.Set("value", items);
      fields.Set("num_batches", batches);
      fields.Set("token_weight", weight);
      fields.Set("token_weight_in_effect", weight_in_effect);
    } else if (kind == "ClassPrecision") {
      fields.Set("value", predicted_labels > 0 ? 1 - wrong_labels / predicted_labels
                                               : std::numeric_limits<double>::quiet_NaN());
      fields.Set("error", wrong_labels);
      fields.Set("total", predicted_labels);
    } else {
      continue;
    }
    values[parameters.String("name")] = std::move(fields);
  }
}

DocumentScorer::DocumentScorer(const Settings& settings, const Layout& layout,
                               const Collection& data, const VertexMap& vertices,
                               const Monitor& monitor)
    : settings_(settings), vocabulary_(data.vocabulary()), types_(vocabulary_.Types()) {
  for (const Block& block : vocabulary_.blocks()) {
    type_of_block_.push_back(std::ranges::find(types_, block.type) - types_.begin());
  }
  for (const Part& part : settings.scores) {
    const auto& [kind, parameters] = part.spec;
    Prepared& score = scores_.emplace_back();
    if (kind == "Perplexity" || kind == "ItemsProcessed")
      score = PreparePerplexity(part, layout, vertices, monitor);
    if (kind == "SparsityTheta") score.topics = ChosenTopics(part, layout, monitor);
    if (kind == "ThetaSnippet")
      RequireRange("num_items", static_cast<double>(parameters.Count("num_items", 0)), 1, 1e9);
  }
}

DocumentScorer::Prepared DocumentScorer::PreparePerplexity(const Part& part, const Layout& layout,
                                                           const VertexMap& vertices,
                                                           const Monitor& monitor) const {
  const std::vector<std::string> classes =
      Chosen(part, "class_ids", layout.vocabulary->Modalities(), monitor);
  const std::vector<std::string> types = part.spec.parameters.Strings("transaction_typenames");
  Prepared score;
  for (const std::string& type : types_) {
    const bool is_chosen = types.empty() || std::ranges::count(types, type) > 0;
    score.type_weights.push_back(is_chosen ? ListedWeight(settings_.type_weights, type) : 0);
  }
  std::vector<float> by_block;
  for (const Block& block : vocabulary_.blocks()) {
    const bool is_chosen = std::ranges::count(classes, block.modality) > 0;
    by_block.push_back(
        is_chosen ? static_cast<float>(ListedWeight(settings_.class_weights, block.modality)) : 0);
  }
  for (VertexId vertex = 0; vertex < vocabulary_.size(); ++vertex) {
    const BlockId block = vocabulary_.block_of(vertex);
    const bool is_known = vertices.rows()[vertex] != simd::kUnknownRow;
    score.weights.push_back(is_known ? by_block[block] : 0);
    if (!part.dictionary) continue;
    const auto token =
        part.dictionary->Find(vocabulary_.blocks()[block].modality, vocabulary_.name(vertex));
    score.values.push_back(!is_known ? 1 : token ? part.dictionary->value[*token] : 0);
  }
  return score;
}

void DocumentScorer::Add(const Window& window, std::span<const int32_t> ids,
                         DocumentSums& sums) const {
  sums.items += static_cast<double>(window.last - window.first);
  sums.batches += window.first == 0;
  bool has_items = false;
  for (size_t i = 0; i < scores_.size(); ++i) {
    const auto& [kind, parameters] = settings_.scores[i].spec;
    if (kind == "Perplexity") {
      AddLikelihood(window, scores_[i], sums.by_score[i]);
    } else if (kind == "SparsityTheta") {
      AddSparsity(window, scores_[i].topics, static_cast<float>(parameters.Number("eps", 0)),
                  sums.by_score[i]);
    } else if (kind == "ThetaSnippet") {
      AddSnippet(window, ids, parameters, sums.by_score[i]);
    } else if (kind == "ItemsProcessed" && !std::exchange(has_items, true)) {
      AddItems(window, scores_[i], sums);
    }
  }
}

double DocumentScorer::WeightOf(const Batch& batch, size_t edge, const Prepared& score) {
  float weight = 0;
  for (const VertexId vertex : batch.edge(edge)) weight += score.weights[vertex];
  return double{weight} * batch.weights[edge];
}

// An impossible transaction gets the product of its tokens' values in the dictionary, or else its
// share of the document.
void DocumentScorer::AddLikelihood(const Window& window, const Prepared& score,
                                   DocumentSums::Sums& sums) const {
  const Batch& batch = *window.batch;
  const float* log_p = window.log_p.data();
  const size_t offset = window.first_edge();
  std::vector<Likelihood> by_type(types_.size());
  std::vector<size_t> impossible;
  for (size_t d = window.first; d < window.last; ++d) {
    double length = 0;
    impossible.clear();
    for (size_t x = batch.container_offsets[d], end = batch.container_offsets[d + 1]; x < end;) {
      const size_t type = TypeOf(batch, x);
      double raw = 0, weights = 0;
      if (batch.edge_offsets.empty() && types_.size() == 1 &&
          AddPossibleWords(batch, x, end, score.weights.data(), log_p + (x - offset), raw, weights))
        x = end;
      for (; x < end && TypeOf(batch, x) == type; ++x) {
        const double weight = WeightOf(batch, x, score);
        weights += weight;
        if (log_p[x - offset] != simd::kImpossible) {
          raw += weight * log_p[x - offset];
        } else if (weight * score.type_weights[type] > 0) {
          impossible.push_back(x);
        }
      }
      AddTo(by_type[type], {raw * score.type_weights[type], weights * score.type_weights[type]});
      length += weights * score.type_weights[type];
    }
    for (const size_t x : impossible) {
      const double weight = WeightOf(batch, x, score) * score.type_weights[TypeOf(batch, x)];
      double probability = score.values.empty() ? 0 : 1;
      for (const VertexId vertex : batch.edge(x))
        probability *= probability > 0 ? score.values[vertex] : 0;
      AddTo(by_type[TypeOf(batch, x)],
            {weight * std::log(probability > 0 ? probability : weight / length), 0, 1});
    }
  }
  for (size_t type = 0; type < types_.size(); ++type) {
    AddTo(sums.by_type[types_[type]], by_type[type]);
  }
}

void DocumentScorer::AddItems(const Window& window, const Prepared& score,
                              DocumentSums& sums) const {
  const Batch& batch = *window.batch;
  for (size_t x = window.first_edge(); x < window.last_edge(); ++x) {
    for (const VertexId vertex : batch.edge(x)) {
      sums.weight += batch.weights[x];
      if (score.weights[vertex] * score.type_weights[TypeOf(batch, x)] > 0)
        sums.weight_in_effect += batch.weights[x];
    }
  }
}

}  // namespace transartm::bigartm
