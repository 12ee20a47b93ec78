#include "transartm/collection_builder.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "data/edge_checks.h"
#include "data/memory_batches.h"
#include "transartm/error.h"

namespace transartm {
namespace {

// Long transactions end a batch early, so that its size stays near that of a usual one.
constexpr size_t kEntriesPerEdge = 16;

class MemorySink : public BatchSink {
 public:
  void Add(Batch batch) override { batches_.push_back(std::make_shared<Batch>(std::move(batch))); }

  Collection Finish(std::shared_ptr<const Vocabulary> vocabulary, Statistics statistics,
                    Metadata metadata, bool ordered) override {
    return {std::move(vocabulary), std::move(statistics),
            std::make_shared<MemoryBatches>(std::move(batches_)), std::move(metadata), ordered};
  }

 private:
  std::vector<std::shared_ptr<const Batch>> batches_;
};

}  // namespace

CollectionBuilder::CollectionBuilder(BuildOptions options, std::unique_ptr<BatchSink> sink)
    : options_(options), sink_(sink ? std::move(sink) : std::make_unique<MemorySink>()) {
  for (const auto& [name, size] : {std::pair{"batch_edges", options.batch_edges},
                                   {"batch_containers", options.batch_containers}}) {
    if (size == 0 || size > kMaxBatchEntries) {
      throw InvalidArgument(std::string(name) + " must be from 1 to " +
                            std::to_string(kMaxBatchEntries) + ", not " + std::to_string(size));
    }
  }
}

void CollectionBuilder::BeginContainer(std::string_view id) {
  if (!IsUtf8(id)) throw InvalidArgument("the container id " + Quote(id) + " is not UTF-8");
  EndContainer();
  if (batch_.num_edges() >= options_.batch_edges ||
      batch_.num_containers() >= options_.batch_containers ||
      batch_.vertices.size() >=
          std::min(kEntriesPerEdge * options_.batch_edges, kMaxBatchEntries / 2)) {
    EndBatch();
  }
  batch_.container_ids.push_back(id);
  open_ = true;
}

void CollectionBuilder::AddEdge(std::span<const VertexId> vertices, double weight) {
  if (!open_) throw InvalidArgument("call BeginContainer before adding a transaction");
  if (!IsValidWeight(weight)) RefuseWeight(weight);
  if (vertices.size() != 1 || vertices[0] >= vocabulary_->size()) CheckEdge(vertices, *vocabulary_);
  if (weight == 0) return;
  if (options_.keep_order) return Append(vertices, weight);

  if (!std::is_sorted(vertices.begin(), vertices.end())) {
    sorted_.assign(vertices.begin(), vertices.end());
    std::sort(sorted_.begin(), sorted_.end());
    vertices = sorted_;
  }
  const uint32_t first = batch_.container_offsets.back();
  uint32_t& place = PlaceOf(vertices);
  if (place > first) {
    double& sum = open_weights_[place - 1 - first];
    if (!IsValidWeight(sum + weight)) RefuseWeight(sum + weight);
    sum += weight;
  } else {
    Append(vertices, weight);
    place = static_cast<uint32_t>(first + open_weights_.size());
  }
}

void CollectionBuilder::AddTransaction(std::string_view type,
                                       std::initializer_list<NamedVertex> vertices, double weight) {
  std::vector<VertexId> ids;
  for (const auto& [modality, name] : vertices) {
    const BlockId block = vocabulary_->AddBlock({std::string(type), std::string(modality)});
    ids.push_back(vocabulary_->Add(block, name));
  }
  AddEdge(ids, weight);
}

void CollectionBuilder::AddWord(std::string_view word, double weight) {
  AddTransaction(kDefaultType, {{kDefaultModality, word}}, weight);
}

Collection CollectionBuilder::Finish() {
  if (!sink_) throw InvalidArgument("the collection is already finished");
  EndContainer();
  if (batch_.num_containers() > 0) EndBatch();
  const std::unique_ptr<BatchSink> sink = std::move(sink_);
  return sink->Finish(std::exchange(vocabulary_, std::make_shared<Vocabulary>()),
                      std::move(statistics_), std::move(metadata_), options_.keep_order);
}

void CollectionBuilder::EndContainer() {
  if (!std::exchange(open_, false)) return;
  batch_.weights.insert(batch_.weights.end(), open_weights_.begin(), open_weights_.end());
  batch_.container_offsets.push_back(static_cast<uint32_t>(batch_.num_edges()));
  open_weights_.clear();
}

void CollectionBuilder::EndBatch() {
  if (!sink_) throw InvalidArgument("the collection is already finished");
  statistics_.Add(batch_, *vocabulary_);
  for (const VertexId vertex : batch_.vertices) {
    if (vertex < single_places_.size()) single_places_[vertex] = 0;
  }
  joint_places_.clear();
  sink_->Add(batch_);  // a copy has no spare capacity, and ours is kept for the next batch
  batch_.container_ids = {};
  batch_.container_offsets.resize(1);
  batch_.weights.clear();
  batch_.edge_offsets.clear();
  batch_.vertices.clear();
}

void CollectionBuilder::Append(std::span<const VertexId> vertices, double weight) {
  if (batch_.vertices.size() + vertices.size() > kMaxBatchEntries) {
    throw InvalidArgument("container " + Quote(batch_.container_ids[batch_.num_containers() - 1]) +
                          " takes its batch past the limit of " + std::to_string(kMaxBatchEntries) +
                          " vertex occurrences");
  }
  if (vertices.size() > 1 && batch_.edge_offsets.empty()) {
    batch_.edge_offsets.resize(batch_.vertices.size() + 1);
    std::iota(batch_.edge_offsets.begin(), batch_.edge_offsets.end(), 0);
  }
  for (const VertexId vertex : vertices) batch_.vertices.push_back(vertex);
  if (!batch_.edge_offsets.empty()) {
    batch_.edge_offsets.push_back(static_cast<uint32_t>(batch_.vertices.size()));
  }
  open_weights_.push_back(weight);
}

uint32_t& CollectionBuilder::PlaceOf(std::span<const VertexId> sorted) {
  if (sorted.size() == 1) {
    if (sorted[0] >= single_places_.size()) single_places_.resize(2 * vocabulary_->size());
    return single_places_[sorted[0]];
  }
  if (2 * open_weights_.size() >= joint_places_.size()) {
    size_t slots = 4096;
    while (slots <= 4 * open_weights_.size()) slots *= 2;
    joint_places_.assign(slots, 0);
    const uint32_t first = batch_.container_offsets.back();
    for (uint32_t x = first; x < first + open_weights_.size(); ++x) {
      if (batch_.edge(x).size() > 1) Probe(batch_.edge(x)) = x + 1;
    }
  }
  return Probe(sorted);
}

uint32_t& CollectionBuilder::Probe(std::span<const VertexId> sorted) {
  uint64_t hash = 0;
  for (const VertexId vertex : sorted) hash = (hash + vertex) * 0x9E3779B97F4A7C15ull;
  const size_t mask = joint_places_.size() - 1;
  for (size_t at = Mix(hash) & mask;; at = (at + 1) & mask) {
    uint32_t& place = joint_places_[at];
    if (place <= batch_.container_offsets.back()) return place;
    if (std::ranges::equal(batch_.edge(place - 1), sorted)) return place;
  }
}

}  // namespace transartm
