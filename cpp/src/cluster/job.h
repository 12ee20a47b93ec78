#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cluster/packing.h"
#include "em/remote_batches.h"
#include "transartm/model.h"

#include "em/inference.h"

// What the two ends of a job agree on. It starts with its kind; ClusterBatches writes the rest, and
// RunJob reads it. Batches and vertices are numbered as the shard numbers them.

namespace transartm {

enum class JobKind : uint8_t { kRead, kEStep, kSweep };

struct EStepSettings {
  uint64_t num_blocks;  // of the whole collection
  LeftOut left_out;
  uint64_t wants_counters;
  uint64_t wants_theta;
  uint64_t held_out;
};

struct SweepSettings {
  uint64_t num_sweeps;
  uint64_t seed;
  uint64_t counted;
};

// The model that goes with a round: the settings that act within containers, and a state without
// rows. A user-defined regularizer may read any row, so with one of them the state is whole.
MasterModel ModelForWorkers(const RemoteModel& model);

// Packs the rows of `values`, which is shaped as Phi, that a shard uses. `vertex_ids` are those
// that its vertices have in the whole collection.
void PackShardRows(const Matrix& values, const MasterModel& for_workers, const VertexMap& vertices,
                   std::span<const VertexId> vertex_ids, Packer& packer);

// A model of just those rows.
struct ShardModel {
  ShardModel(const MasterModel& for_workers, const Collection& shard, Unpacker& unpacker);

  std::vector<uint32_t> rows;  // in the whole model
  std::shared_ptr<Matrix> values;
  ModelState state;  // has the values as its Phi, and no counts
};

}  // namespace transartm
