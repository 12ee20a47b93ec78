#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "transartm/batch.h"
#include "transartm/metadata.h"
#include "transartm/vocabulary.h"

namespace transartm {

// Where a collection's batches live.
class BatchSource {
 public:
  virtual ~BatchSource() = default;
  // Returns a validated batch, or throws. May be called from any thread, also concurrently.
  virtual std::shared_ptr<const Batch> Load(size_t index) const = 0;
  // False where Load is slow enough to be worth calling ahead of time.
  virtual bool in_memory() const = 0;
};

struct BatchSize {
  uint64_t containers = 0;
  uint64_t edges = 0;

  bool operator==(const BatchSize&) const = default;
};

// Totals that are known without reading the batches.
struct Statistics {
  std::vector<BatchSize> batches;
  uint64_t empty_containers = 0;
  // By vertex id: how often it occurs, and the summed weight of those edges.
  std::vector<uint64_t> vertex_occurrences;
  std::vector<double> vertex_weights;
  // By block id: the summed weight of the edges that start with a vertex of the block, apart for
  // edges of one vertex and of several.
  std::vector<double> single_weights;
  std::vector<double> joint_weights;

  void Add(const Batch& batch, const Vocabulary& vocabulary);
  BatchSize Total() const;

  bool operator==(const Statistics&) const = default;
};

// An immutable hypergraph. Copies are cheap, share their data and may be used from many threads.
class Collection {
 public:
  Collection(std::shared_ptr<const Vocabulary> vocabulary, Statistics statistics,
             std::shared_ptr<const BatchSource> source, Metadata metadata, bool ordered);

  // Validates the batches and holds them in memory.
  static Collection FromBatches(std::shared_ptr<const Vocabulary> vocabulary,
                                std::vector<std::shared_ptr<const Batch>> batches,
                                Metadata metadata = {}, bool ordered = false);

  const Vocabulary& vocabulary() const { return *vocabulary_; }
  const std::shared_ptr<const Vocabulary>& shared_vocabulary() const { return vocabulary_; }
  const Statistics& statistics() const { return *statistics_; }
  const Metadata& metadata() const { return *metadata_; }
  // Whether each container's transactions are unmerged and in input order.
  bool ordered() const { return ordered_; }
  bool in_memory() const { return source_->in_memory(); }
  const BatchSource& source() const { return *source_; }

  size_t num_batches() const { return statistics_->batches.size(); }
  size_t num_containers() const { return total_.containers; }
  size_t num_edges() const { return total_.edges; }

  std::shared_ptr<const Batch> LoadBatch(size_t index) const;
  // The batches [first, last), in memory, with the same vocabulary.
  Collection Slice(size_t first, size_t last) const;
  Collection WithMetadata(Metadata metadata) const;

 private:
  std::shared_ptr<const Vocabulary> vocabulary_;
  std::shared_ptr<const Statistics> statistics_;
  std::shared_ptr<const BatchSource> source_;
  std::shared_ptr<const Metadata> metadata_;
  BatchSize total_;
  bool ordered_;
};

}  // namespace transartm
