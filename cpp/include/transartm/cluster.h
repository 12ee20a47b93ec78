#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/model.h"

// Collections whose batches lie on other machines. A model that is given one keeps its schedule,
// M-step, scores and checkpoints, and hands the work on the batches to a Cluster.
//
// A shard is the batches that one worker holds. An outline is a collection without its batches, in
// the format of a folder's manifest. Jobs and replies are bytes that only the same release reads.

namespace transartm {

// One job for each of some shards.
struct ClusterRound {
  // For RunJob, or null. It has the settings, but no Phi: each job brings the rows that it needs.
  const MasterModel* model = nullptr;
  std::vector<size_t> shards;
  // May be called again for the same shard, and gives the same bytes.
  std::function<std::string(size_t shard)> make_job;
  // Whether CombineReplies must make one reply of them all.
  bool combine = false;
  std::function<void(std::string_view reply)> take_reply;
};

// Carries jobs to shards. A job changes nothing, so one whose worker died can just be run again.
class Cluster {
 public:
  virtual ~Cluster() = default;
  // Calls RunJob for each shard, and then take_reply once for each reply that is left. For
  // repeatable results, combine in an order that depends on `shards` alone. May be called from any
  // thread, also concurrently. What it throws reaches the caller of the model.
  virtual void Run(const ClusterRound& round) const = 0;
};

// Shard s holds, in their order, the batches whose `shard_of_batch` is s.
// Throws InvalidArgument where the shards' outlines do not add up to the whole.
Collection OpenOnCluster(std::string_view outline, std::span<const size_t> shard_of_batch,
                         std::span<const std::string_view> shard_outlines,
                         std::shared_ptr<const Cluster> cluster);
// Null unless the collection came from OpenOnCluster.
const Cluster* ClusterOf(const Collection& data);

struct BatchChoice {
  Collection data;
  std::vector<size_t> batches;
};

// These batches in memory, with a vocabulary of just their vertices.
Collection MakeShard(std::span<const BatchChoice> choices, const Monitor& monitor = {});
std::string RunJob(const Collection& shard, const MasterModel* model, std::string_view job,
                   size_t num_threads, const Monitor& monitor = {});
// Adds up counters and scores, in this order. The result is a reply again.
std::string CombineReplies(std::span<const std::string_view> replies);

std::string EncodeOutline(const Collection& data, const Monitor& monitor = {});
// The outline of the batches of each in turn, with vertices matched by name.
std::string JoinOutlines(std::span<const std::string_view> outlines);

// The file of a saved collection that holds its outline.
std::string_view OutlineFileName();
// The folder that a collection streams from, if it does.
std::optional<std::filesystem::path> FolderOf(const Collection& data);
// A saved collection in any storage, which `folder` names in messages. `read` returns a file of it.
Collection OpenOutline(std::string_view outline, const std::string& folder,
                       std::function<std::string(const std::string& file_name)> read);

}  // namespace transartm
