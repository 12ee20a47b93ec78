#include "bigartm/phi_scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sums.h"
#include "bigartm/states.h"
#include "bigartm/translation.h"
#include "interfaces/vertex_topics.h"
#include "transartm/bigartm/matrix_steps.h"
#include "transartm/scores/top_vertices.h"

namespace transartm::bigartm {
namespace {

using Scoped = PhiScores::Scoped;
using Numbers = std::vector<double>;
using Names = std::vector<std::string>;

double Mean(const Numbers& numbers) {
  return Share(Sum(numbers), static_cast<double>(numbers.size()));
}

const Matrix& MatrixOf(const Scoped& score, const ModelState& state) {
  return score.other ? *score.other : score.reads_counts ? *state.counts : *state.phi;
}

Names TopicNames(const Scoped& score, const ModelState& state) {
  Names names;
  for (const size_t t : score.topics) names.push_back(state.layout->topic_names[t]);
  return names;
}

// The mean stored value over the (earlier, later) pairs of some rows.
double Coherence(const TokenDictionary& dictionary, const Vocabulary& vocabulary,
                 const std::vector<VertexId>& rows) {
  std::map<VertexId, size_t> ranks;
  for (size_t rank = 0; rank < rows.size(); ++rank) {
    const std::string& class_id = vocabulary.blocks()[vocabulary.block_of(rows[rank])].modality;
    if (const auto token = dictionary.Find(class_id, vocabulary.name(rows[rank])))
      ranks[*token] = rank;
  }
  double sum = 0;
  for (const auto& [token, rank] : ranks) {
    for (const TokenDictionary::Pair& pair : dictionary.PairsOf(token)) {
      const auto other = ranks.find(pair.second);
      if (other != ranks.end() && other->second > rank) sum += pair.value;
    }
  }
  const auto count = static_cast<double>(rows.size());
  return Share(2 * sum, count * (count - 1));
}

Parameters SparsityPhi(const Scoped& score, const ModelState& state) {
  const Matrix& values = MatrixOf(score, state);
  const auto eps = static_cast<float>(score.part.spec.parameters.Number("eps", 0));
  std::vector<uint32_t> by_topic(values.columns());
  double zeros = 0, total = 0;
  for (const BlockId block : score.blocks) {
    const RowRange rows = state.layout->block_rows[block];
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const float* numbers = values.data(row);
      for (size_t t = 0; t < by_topic.size(); ++t) by_topic[t] += std::abs(numbers[t]) < eps;
    }
    total += static_cast<double>(rows.size() * score.topics.size());
  }
  for (const size_t t : score.topics) zeros += by_topic[t];
  Parameters fields;
  fields.Set("value", Share(zeros, total));
  fields.Set("zero_tokens", zeros);
  fields.Set("total_tokens", total);
  return fields;
}

Parameters TopTokens(const Scoped& score, const ModelState& state) {
  const Vocabulary& vocabulary = *state.layout->vocabulary;
  Names topic_names, tokens;
  Numbers topic_indices, weights, coherence;
  std::vector<std::vector<RankedVertex>> top(state.num_topics());
  if (!score.blocks.empty())
    top = TopVertices(state, score.blocks[0], score.part.spec.parameters.Count("num_tokens", 0));
  for (const size_t t : score.topics) {
    std::vector<VertexId> rows;
    for (const RankedVertex& ranked : top[t]) {
      topic_names.push_back(state.layout->topic_names[t]);
      topic_indices.push_back(static_cast<double>(t));
      tokens.emplace_back(vocabulary.name(ranked.vertex));
      weights.push_back(ranked.probability);
      rows.push_back(ranked.vertex);
    }
    if (score.part.dictionary)
      coherence.push_back(Coherence(*score.part.dictionary, vocabulary, rows));
  }
  Parameters fields;
  fields.Set("num_entries", static_cast<double>(tokens.size()));
  fields.Set("topic_name", topic_names);
  fields.Set("topic_index", topic_indices);
  fields.Set("token", tokens);
  fields.Set("weight", weights);
  fields.Set("coherence_topic_name", score.part.dictionary ? TopicNames(score, state) : Names());
  fields.Set("coherence", coherence);
  fields.Set("average_coherence", Mean(coherence));
  return fields;
}

Parameters TopicKernel(const Scoped& score, const ModelState& state) {
  const Vocabulary& vocabulary = *state.layout->vocabulary;
  const double threshold = score.part.spec.parameters.Number("probability_mass_threshold", 0);
  const size_t count = score.topics.size();
  Numbers size(count), purity(count), contrast(count), coherence(count), shares(state.num_topics());
  std::vector<std::vector<VertexId>> kernels(count);
  for (const BlockId block : score.blocks) {
    for (VertexId row = state.layout->block_rows[block].begin;
         row < state.layout->block_rows[block].end; ++row) {
      if (TopicsOfVertex(state, block, row, shares) == 0) continue;
      for (size_t i = 0; i < count; ++i) {
        if (shares[score.topics[i]] < threshold) continue;
        kernels[i].push_back(row);
        purity[i] += (*state.phi)[row][score.topics[i]];
        contrast[i] += shares[score.topics[i]];
      }
    }
  }
  Names tokens;
  for (size_t i = 0; i < count; ++i) {
    size[i] = static_cast<double>(kernels[i].size());
    contrast[i] = Share(contrast[i], size[i]);
    if (score.part.dictionary)
      coherence[i] = Coherence(*score.part.dictionary, vocabulary, kernels[i]);
    for (const VertexId row : kernels[i]) tokens.emplace_back(vocabulary.name(row));
  }
  Parameters fields;
  for (const auto& [name, numbers] : {std::pair{"kernel_size", size},
                                      {"kernel_purity", purity},
                                      {"kernel_contrast", contrast},
                                      {"coherence", coherence}}) {
    fields.Set(name, numbers);
    fields.Set(std::string("average_") + name, Mean(numbers));
  }
  fields.Set("kernel_tokens", std::move(tokens));
  fields.Set("kernel_tokens.sizes", size);
  fields.Set("topic_name", TopicNames(score, state));
  return fields;
}

Parameters TopicMassPhi(const Scoped& score, const ModelState& state) {
  const BlockSums sums = ColumnSums(MatrixOf(score, state), *state.layout->vocabulary);
  double total = 0;
  Numbers mass(score.topics.size()), ratios;
  for (const BlockId block : score.blocks) {
    total += Sum(sums[block]);
    for (size_t i = 0; i < mass.size(); ++i) mass[i] += sums[block][score.topics[i]];
  }
  for (const double each : mass) ratios.push_back(Share(each, total));
  Parameters fields;
  fields.Set("value", Sum(ratios));
  fields.Set("topic_name", TopicNames(score, state));
  fields.Set("topic_ratio", ratios);
  fields.Set("topic_mass", mass);
  return fields;
}

// KL(p(t) || p(t|w)), or the reverse, over the topics that have the token.
Parameters BackgroundTokensRatio(const Scoped& score, const ModelState& state) {
  const Parameters& settings = score.part.spec.parameters;
  const bool is_direct = settings.Flag("direct_kl");
  const double threshold = settings.Number("delta_threshold", 0);
  const Numbers sizes = state.TopicSizes();
  Names tokens;
  for (const BlockId block : score.blocks) {
    for (VertexId row = state.layout->block_rows[block].begin;
         row < state.layout->block_rows[block].end; ++row) {
      const std::span<const float> phi = (*state.phi)[row];
      const double marginal = std::inner_product(phi.begin(), phi.end(), sizes.begin(), 0.0);
      double divergence = 0;
      for (size_t t = 0; t < phi.size(); ++t) {
        if (phi[t] * sizes[t] <= 0) continue;
        const double lift = phi[t] / marginal;
        divergence += (is_direct ? -1 : lift) * sizes[t] * std::log(lift);
      }
      if (divergence > threshold) tokens.emplace_back(state.layout->vocabulary->name(row));
    }
  }
  Parameters fields;
  fields.Set("value",
             Share(static_cast<double>(tokens.size()), static_cast<double>(state.phi->rows())));
  fields.Set("token", settings.Flag("save_tokens") ? tokens : Names());
  return fields;
}

using Measurer = Parameters (*)(const Scoped&, const ModelState&);

Measurer MeasurerOf(const std::string& kind) {
  const std::map<std::string, Measurer> all = {{"SparsityPhi", SparsityPhi},
                                               {"TopTokens", TopTokens},
                                               {"TopicKernel", TopicKernel},
                                               {"TopicMassPhi", TopicMassPhi},
                                               {"BackgroundTokensRatio", BackgroundTokensRatio}};
  return all.contains(kind) ? all.at(kind) : nullptr;
}

}  // namespace

std::vector<size_t> ChosenTopics(const Part& part, const Layout& layout, const Monitor& monitor) {
  const Names names = Chosen(part, "topic_names", layout.topic_names, monitor);
  std::vector<size_t> topics;
  for (size_t t = 0; topics.size() < names.size(); ++t) {
    if (layout.topic_names[t] == names[topics.size()]) topics.push_back(t);
  }
  return topics;
}

PhiScores::PhiScores(const Master& master, const Settings& settings, const Layout& layout,
                     const Monitor& monitor) {
  for (const Part& part : settings.scores) {
    if (!MeasurerOf(part.spec.kind)) continue;
    const std::string matrix = part.spec.parameters.String("model_name", settings.phi_name);
    Scoped score{
        part, ChosenTopics(part, layout, monitor), {}, nullptr, matrix == settings.counts_name};
    for (const std::string& class_id :
         Chosen(part, "class_ids", layout.vocabulary->Modalities(), monitor)) {
      score.blocks.push_back(*layout.BlockFor({"", class_id}));
    }
    if (matrix != settings.phi_name && !score.reads_counts) {
      score.other = Aligned(master.matrix(matrix), std::make_shared<Tokens>(*layout.vocabulary),
                            layout.topic_names)
                        .values;
    }
    scores_.push_back(std::move(score));
  }
}

void PhiScores::Measure(const ModelState& state, ScoreValues& values) const {
  for (const Scoped& score : scores_) {
    values[score.part.spec.parameters.String("name")] =
        MeasurerOf(score.part.spec.kind)(score, state);
  }
}

}  // namespace transartm::bigartm
