#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "transartm/collection.h"

namespace transartm {

// Where a builder puts finished batches. One that is destroyed before Finish leaves nothing behind.
class BatchSink {
 public:
  virtual ~BatchSink() = default;
  virtual void Add(Batch batch) = 0;
  virtual Collection Finish(std::shared_ptr<const Vocabulary> vocabulary, Statistics statistics,
                            Metadata metadata, bool ordered) = 0;
};

struct BuildOptions {
  // A batch ends with the container that brings it to this many edges, or to this many containers.
  size_t batch_edges = 250'000;
  size_t batch_containers = 100'000;
  // Keep transactions unmerged and in order. Otherwise equal ones within a container add up, at
  // the place of the first.
  bool keep_order = false;
};

// Builds a collection container by container. Not thread-safe. Errors are InvalidArgument.
//
//   CollectionBuilder builder;
//   builder.BeginContainer("household 1");
//   builder.AddTransaction("buy", {{"product", "tea"}, {"store", "north"}}, 2);
//   Collection data = builder.Finish();
class CollectionBuilder {
 public:
  struct NamedVertex {
    std::string_view modality;
    std::string_view name;
  };

  // Without a sink the batches stay in memory.
  explicit CollectionBuilder(BuildOptions options = {}, std::unique_ptr<BatchSink> sink = nullptr);

  Vocabulary& vocabulary() { return *vocabulary_; }
  Metadata& metadata() { return metadata_; }

  // Ids need not be distinct, and a container may stay empty.
  void BeginContainer(std::string_view id);
  // Adds a transaction to the current container. One of weight 0 adds nothing.
  void AddEdge(std::span<const VertexId> vertices, double weight = 1);
  void AddTransaction(std::string_view type, std::initializer_list<NamedVertex> vertices,
                      double weight = 1);
  void AddWord(std::string_view word, double weight = 1);

  // Call once.
  Collection Finish();

 private:
  void EndContainer();
  void EndBatch();
  void Append(std::span<const VertexId> vertices, double weight);
  // The place of an equal edge in the current container, or where to note this new one.
  uint32_t& PlaceOf(std::span<const VertexId> sorted);
  uint32_t& Probe(std::span<const VertexId> sorted);

  BuildOptions options_;
  std::unique_ptr<BatchSink> sink_;
  std::shared_ptr<Vocabulary> vocabulary_ = std::make_shared<Vocabulary>();
  Metadata metadata_;
  Statistics statistics_;
  Batch batch_;
  bool open_ = false;
  std::vector<double> open_weights_;  // of the current container, summed in double precision
  std::vector<VertexId> sorted_;
  // Edge positions in the batch, plus one; those before the current container count as free.
  std::vector<uint32_t> single_places_;  // by vertex id
  std::vector<uint32_t> joint_places_;   // a hash table
};

}  // namespace transartm
