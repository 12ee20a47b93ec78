#include "transartm/collection.h"

#include "data/memory_batches.h"
#include "transartm/error.h"

namespace transartm {
namespace {

void FitToVocabulary(Statistics& statistics, const Vocabulary& vocabulary) {
  statistics.vertex_occurrences.resize(vocabulary.size());
  statistics.vertex_weights.resize(vocabulary.size());
  statistics.single_weights.resize(vocabulary.blocks().size());
  statistics.joint_weights.resize(vocabulary.blocks().size());
}

}  // namespace

void Statistics::Add(const Batch& batch, const Vocabulary& vocabulary) {
  FitToVocabulary(*this, vocabulary);
  batches.push_back({batch.num_containers(), batch.num_edges()});
  for (size_t d = 0; d < batch.num_containers(); ++d) {
    empty_containers += batch.container_offsets[d] == batch.container_offsets[d + 1];
  }
  for (size_t x = 0; x < batch.num_edges(); ++x) {
    const std::span<const VertexId> edge = batch.edge(x);
    auto& by_block = edge.size() == 1 ? single_weights : joint_weights;
    by_block[vocabulary.block_of(edge[0])] += batch.weights[x];
    for (const VertexId vertex : edge) {
      ++vertex_occurrences[vertex];
      vertex_weights[vertex] += batch.weights[x];
    }
  }
}

BatchSize Statistics::Total() const {
  BatchSize total;
  for (const BatchSize& size : batches) {
    total.containers += size.containers;
    total.edges += size.edges;
  }
  return total;
}

Collection::Collection(std::shared_ptr<const Vocabulary> vocabulary, Statistics statistics,
                       std::shared_ptr<const BatchSource> source, Metadata metadata, bool ordered)
    : vocabulary_(std::move(vocabulary)),
      source_(std::move(source)),
      metadata_(std::make_shared<Metadata>(std::move(metadata))),
      total_(statistics.Total()),
      ordered_(ordered) {
  FitToVocabulary(statistics, *vocabulary_);
  statistics_ = std::make_shared<Statistics>(std::move(statistics));
}

Collection Collection::FromBatches(std::shared_ptr<const Vocabulary> vocabulary,
                                   std::vector<std::shared_ptr<const Batch>> batches,
                                   Metadata metadata, bool ordered) {
  Statistics statistics;
  for (const auto& batch : batches) {
    batch->Validate(*vocabulary);
    statistics.Add(*batch, *vocabulary);
  }
  return {std::move(vocabulary), std::move(statistics),
          std::make_shared<MemoryBatches>(std::move(batches)), std::move(metadata), ordered};
}

std::shared_ptr<const Batch> Collection::LoadBatch(size_t index) const {
  if (index >= num_batches()) {
    throw InvalidArgument("there is no batch " + std::to_string(index) + " in a collection of " +
                          std::to_string(num_batches()));
  }
  return source_->Load(index);
}

Collection Collection::Slice(size_t first, size_t last) const {
  std::vector<std::shared_ptr<const Batch>> batches;
  for (size_t index = first; index < last; ++index) batches.push_back(LoadBatch(index));
  Collection slice = FromBatches(vocabulary_, std::move(batches), {}, ordered_);
  slice.metadata_ = metadata_;
  return slice;
}

Collection Collection::WithMetadata(Metadata metadata) const {
  Collection copy = *this;
  copy.metadata_ = std::make_shared<Metadata>(std::move(metadata));
  return copy;
}

}  // namespace transartm
