#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/settings.h"
#include "transartm/limits.h"
#include "transartm/regularizers/parent_topics.h"

namespace transartm {
namespace {

constexpr double kLeastShare = 1e-5;

template <typename Number>
std::vector<Number> Indices(const Parameters& parameters, const std::string& name, size_t end) {
  std::vector<Number> indices;
  for (const double value : parameters.Numbers(name)) {
    if (!(value >= 0 && value < static_cast<double>(end))) {
      throw InvalidArgument(name + " has a value out of range");
    }
    indices.push_back(static_cast<Number>(value));
  }
  return indices;
}

std::shared_ptr<const Vocabulary> VocabularyFrom(const Parameters& parameters) {
  const std::vector<std::string> types = parameters.Strings("parent.types");
  const std::vector<std::string> modalities = parameters.Strings("parent.modalities");
  const std::vector<std::string> names = parameters.Strings("parent.vertices");
  auto vocabulary = std::make_shared<Vocabulary>();
  for (size_t i = 0; i < std::min(types.size(), modalities.size()); ++i) {
    vocabulary->AddBlock({types[i], modalities[i]});
  }
  const auto blocks = Indices<BlockId>(parameters, "parent.blocks", vocabulary->blocks().size());
  for (size_t i = 0; i < std::min(names.size(), blocks.size()); ++i)
    vocabulary->Add(blocks[i], names[i]);
  return vocabulary;
}

}  // namespace

ParentCounts ParentCounts::Of(const ModelState& parent) {
  ParentCounts result{parent.layout->topic_names, parent.layout->vocabulary};
  for (size_t row = 0; row < parent.counts->rows(); ++row) {
    const std::span<const float> counts = (*parent.counts)[row];
    const double least = kLeastShare * std::accumulate(counts.begin(), counts.end(), 0.0);
    for (uint32_t t = 0; t < counts.size(); ++t) {
      if (counts[t] <= least) continue;
      result.topics.push_back(t);
      result.counts.push_back(counts[t]);
    }
    result.offsets.push_back(result.counts.size());
  }
  return result;
}

ParentCounts ParentCounts::From(const Parameters& parameters) {
  const std::vector<double> counts = parameters.Numbers("parent.counts");
  ParentCounts result{parameters.Strings("parent.topic_names"), VocabularyFrom(parameters)};
  result.offsets = Indices<size_t>(parameters, "parent.offsets", counts.size() + 1);
  result.topics = Indices<uint32_t>(parameters, "parent.topics", result.topic_names.size());
  result.counts.assign(counts.begin(), counts.end());
  if (result.topic_names.empty() || result.topic_names.size() > kMaxTopics ||
      result.offsets.size() != result.vocabulary->size() + 1 ||
      !std::ranges::is_sorted(result.offsets) || result.topics.size() != counts.size() ||
      !std::ranges::all_of(counts, [](double count) { return count >= 0 && count < 1e37; })) {
    throw InvalidArgument("parent does not hold the counts of a fitted model");
  }
  return result;
}

void ParentCounts::Describe(Parameters& parameters) const {
  std::vector<std::string> types, modalities, names;
  std::vector<double> blocks;
  for (const auto& [type, modality] : vocabulary->blocks()) {
    types.push_back(type);
    modalities.push_back(modality);
  }
  for (VertexId vertex = 0; vertex < vocabulary->size(); ++vertex) {
    names.emplace_back(vocabulary->name(vertex));
    blocks.push_back(vocabulary->block_of(vertex));
  }
  parameters.Set("parent.topic_names", topic_names);
  parameters.Set("parent.types", std::move(types));
  parameters.Set("parent.modalities", std::move(modalities));
  parameters.Set("parent.vertices", std::move(names));
  parameters.Set("parent.blocks", std::move(blocks));
  parameters.Set("parent.offsets", std::vector<double>(offsets.begin(), offsets.end()));
  parameters.Set("parent.topics", std::vector<double>(topics.begin(), topics.end()));
  parameters.Set("parent.counts", std::vector<double>(counts.begin(), counts.end()));
}

}  // namespace transartm
