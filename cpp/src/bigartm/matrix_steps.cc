#include "transartm/bigartm/matrix_steps.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "base/text.h"
#include "bigartm/states.h"
#include "io/bigartm_names.h"
#include "io/text_fields.h"
#include "parallel/processor_pool.h"

namespace transartm::bigartm {
namespace {

constexpr size_t kTaskRows = 1024;

// Only the low 32 bits of BigARTM's hash reach the generator.
uint32_t TokenSeed(std::string_view class_id, std::string_view token, int64_t seed) {
  auto hash = static_cast<uint32_t>(1125899906842597);
  const auto fold = [&](int64_t number) { hash = 31 * hash + static_cast<uint32_t>(number); };
  if (class_id != kBigArtmDefaultModality) {
    for (const char byte : class_id) fold(static_cast<signed char>(byte));
  }
  fold(255);
  for (const char byte : token) fold(static_cast<signed char>(byte));
  if (seed > 0) fold(seed);
  return hash;
}

const Block& BlockOf(const Vocabulary& vocabulary, VertexId vertex) {
  return vocabulary.blocks()[vocabulary.block_of(vertex)];
}

// For each row of `to`, the row of `from` with the same token.
std::vector<std::optional<VertexId>> MatchRows(const Vocabulary& from, const Vocabulary& to) {
  std::vector<std::optional<BlockId>> blocks;
  for (const Block& block : to.blocks()) blocks.push_back(from.FindBlock(block));
  std::vector<std::optional<VertexId>> rows(to.size());
  for (VertexId row = 0; row < to.size(); ++row) {
    if (const auto block = blocks[to.block_of(row)]) rows[row] = from.Find(*block, to.name(row));
  }
  return rows;
}

void Normalise(Matrix& values, const Vocabulary& vocabulary) {
  const BlockSums sums = ColumnSums(values, vocabulary);
  for (VertexId row = 0; row < values.rows(); ++row) {
    const std::vector<double>& sum = sums[vocabulary.block_of(row)];
    for (size_t t = 0; t < values.columns(); ++t) {
      const auto share = static_cast<float>(sum[t] > 0 ? values[row][t] / sum[t] : 0);
      values[row][t] = share < kSmallestProbability ? 0 : share;
    }
  }
}

}  // namespace

TokenMatrix InitialPhi(const TokenDictionary& dictionary, std::vector<std::string> topic_names,
                       std::span<const std::string> class_ids, int64_t seed, size_t num_threads,
                       const Monitor& monitor) {
  CheckTopicNames(topic_names);
  Vocabulary listed;
  for (VertexId token = 0; token < dictionary.size(); ++token) {
    const Block& block = BlockOf(dictionary.vocabulary, token);
    if (class_ids.empty() || std::ranges::count(class_ids, block.modality) > 0) {
      listed.Add(listed.AddBlock(block), dictionary.vocabulary.name(token));
    }
  }
  if (dictionary.size() == 0) throw InvalidArgument("the dictionary has no tokens");
  if (listed.size() == 0) {
    throw InvalidArgument("the dictionary has no token of the class_ids " + QuoteList(class_ids) +
                          ", only of " + QuoteList(dictionary.vocabulary.Modalities()));
  }
  const auto tokens = std::make_shared<Tokens>(listed);
  const Vocabulary& vocabulary = *tokens->vocabulary;
  const auto phi = std::make_shared<Matrix>(vocabulary.size(), topic_names.size());
  ProcessorPool(num_threads, monitor)
      .Run((phi->rows() + kTaskRows - 1) / kTaskRows, [&](size_t task, size_t) {
        for (VertexId row = task * kTaskRows; row < std::min(phi->rows(), (task + 1) * kTaskRows);
             ++row) {
          std::mt19937 random(
              TokenSeed(BlockOf(vocabulary, row).modality, vocabulary.name(row), seed));
          const std::span<float> values = (*phi)[row];
          for (float& value : values) value = static_cast<float>(random());
          const double sum = std::accumulate(values.begin(), values.end(), 0.0);
          for (float& value : values) value = static_cast<float>(value / sum);
        }
      });
  Normalise(*phi, vocabulary);
  return {std::move(topic_names), tokens, phi};
}

TokenMatrix Aligned(const TokenMatrix& matrix, std::shared_ptr<const Tokens> tokens,
                    std::vector<std::string> topic_names, float fill) {
  if (tokens == matrix.tokens && topic_names == matrix.topic_names) return matrix;
  CheckTopicNames(topic_names);
  std::map<std::string_view, size_t> old_columns;
  for (const std::string& name : matrix.topic_names) old_columns.emplace(name, old_columns.size());
  std::vector<std::pair<size_t, size_t>> columns;
  for (size_t t = 0; t < topic_names.size(); ++t) {
    if (old_columns.contains(topic_names[t])) columns.emplace_back(t, old_columns[topic_names[t]]);
  }
  const auto rows = MatchRows(*matrix.tokens->vocabulary, *tokens->vocabulary);
  const auto values = std::make_shared<Matrix>(rows.size(), topic_names.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [to, from] : columns)
      (*values)[row][to] = rows[row] ? (*matrix.values)[*rows[row]][from] : fill;
  }
  return {std::move(topic_names), std::move(tokens), values};
}

bool HaveSameTokens(const TokenMatrix& first, const TokenMatrix& second) {
  const Vocabulary &one = *first.tokens->vocabulary, &other = *second.tokens->vocabulary;
  return &one == &other ||
         (one.size() == other.size() &&
          std::ranges::count(MatchRows(one, other), std::optional<VertexId>()) == 0);
}

TokenMatrix WeightedSum(std::span<const TokenMatrix> matrices, std::span<const double> weights,
                        std::vector<std::string> topic_names, const TokenDictionary* dictionary) {
  if (matrices.empty() || matrices.size() != weights.size())
    throw InvalidArgument("give at least one matrix, and a weight for each");
  std::shared_ptr<const Tokens> tokens = matrices[0].tokens;
  if (dictionary) {
    tokens = std::make_shared<Tokens>(dictionary->vocabulary);
  } else if (!std::ranges::all_of(
                 matrices, [&](const auto& each) { return HaveSameTokens(each, matrices[0]); })) {
    Vocabulary listed;
    for (const TokenMatrix& matrix : matrices) {
      const Vocabulary& own = *matrix.tokens->vocabulary;
      for (const VertexId row : matrix.tokens->order)
        listed.Add(listed.AddBlock(BlockOf(own, row)), own.name(row));
    }
    tokens = std::make_shared<Tokens>(listed);
  }
  const auto sum = std::make_shared<Matrix>(tokens->order.size(), topic_names.size());
  for (size_t i = 0; i < matrices.size(); ++i) {
    const TokenMatrix term = Aligned(matrices[i], tokens, topic_names);
    const auto weight = static_cast<float>(weights[i]);
    std::transform(sum->data(), sum->data(sum->rows()), term.values->data(), sum->data(),
                   [=](float total, float value) { return total + weight * value; });
  }
  return {std::move(topic_names), tokens, sum};
}

TokenMatrix Normalised(const TokenMatrix& matrix) {
  const auto values = std::make_shared<Matrix>(*matrix.values);
  std::for_each(values->data(), values->data(values->rows()),
                [](float& value) { value = std::max(value, 0.f); });
  Normalise(*values, *matrix.tokens->vocabulary);
  return {matrix.topic_names, matrix.tokens, values};
}

std::pair<TokenMatrix, TokenMatrix> MatricesOf(const ModelState& state) {
  const Vocabulary& own = *state.layout->vocabulary;
  const Renaming renaming(Renaming::kToBigArtm, own);
  const size_t topics = state.num_topics();
  Vocabulary listed;
  std::vector<BlockId> class_of;  // by block
  for (const Block& block : own.blocks())
    class_of.push_back(listed.AddBlock({"", renaming.Modality(block.modality)}));
  std::vector<VertexId> token_of;
  for (VertexId row = 0; row < own.size(); ++row)
    token_of.push_back(listed.Add(class_of[own.block_of(row)], own.name(row)));
  BlockSums class_mass(listed.blocks().size(), std::vector<double>(topics));
  for (BlockId block = 0; block < class_of.size(); ++block) {
    for (size_t t = 0; t < topics; ++t)
      class_mass[class_of[block]][t] += (*state.topic_mass)[block][t];
  }

  const auto tokens = std::make_shared<Tokens>(listed);
  const auto phi = std::make_shared<Matrix>(listed.size(), topics),
             counts = std::make_shared<Matrix>(listed.size(), topics);
  for (BlockId block = 0; block < class_of.size(); ++block) {
    const auto num_types = static_cast<double>(std::ranges::count(class_of, class_of[block]));
    for (size_t row = state.layout->block_rows[block].begin;
         row < state.layout->block_rows[block].end; ++row) {
      const VertexId target = tokens->order[token_of[row]];
      for (size_t t = 0; t < topics; ++t) {
        const double total = class_mass[class_of[block]][t];
        const double share = total > 0 ? (*state.topic_mass)[block][t] / total : 1 / num_types;
        (*phi)[target][t] += static_cast<float>(share * (*state.phi)[row][t]);
        (*counts)[target][t] += (*state.counts)[row][t];
      }
    }
  }
  return {{state.layout->topic_names, tokens, phi}, {state.layout->topic_names, tokens, counts}};
}

}  // namespace transartm::bigartm
