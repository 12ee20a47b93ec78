// The model's end of a job: the source of a collection that lies on a cluster.

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <utility>

#include "base/hash.h"
#include "cluster/job.h"
#include "cluster/outline.h"
#include "cluster/reply.h"
#include "em/tally.h"
#include "fit/remote_sweeps.h"
#include "io/checksum.h"
#include "transartm/cluster.h"

namespace transartm {
namespace {

// The default fit reads the same sample after every step.
constexpr size_t kMostKeptEdges = 4'000'000;
// Theta comes back in rounds of about this size.
constexpr size_t kThetaBytesPerRound = 1 << 30;

struct Shard {
  // The ids that these have in the whole collection.
  std::vector<uint64_t> batch_ids;
  std::vector<BlockId> block_ids;
  std::vector<VertexId> vertex_ids;
};

// What a request asks of one shard.
struct Share {
  std::vector<BatchPart> parts;
  // The position of each part's first container among those of the request.
  std::vector<uint64_t> first_containers;
};

void RequireMatch(bool matches) {
  if (!matches) throw InvalidArgument("the workers' batches are not those of the collection");
}

void MatchNames(const Vocabulary& own, const Vocabulary& whole, Shard& shard) {
  for (const Block& block : own.blocks()) {
    const std::optional<BlockId> id = whole.FindBlock(block);
    RequireMatch(id.has_value());
    shard.block_ids.push_back(*id);
  }
  for (VertexId vertex = 0; vertex < own.size(); ++vertex) {
    const auto id = whole.Find(shard.block_ids[own.block_of(vertex)], own.name(vertex));
    RequireMatch(id.has_value());
    shard.vertex_ids.push_back(*id);
  }
}

Window ThetaWindow(std::string_view piece, size_t topics) {
  Unpacker unpacker(piece);
  Window window{.batch = std::make_shared<Batch>(Batch{unpacker.TakeStrings()})};
  window.last = window.batch->num_containers();
  window.theta = unpacker.TakeRows(window.last, topics).ToMatrix();
  return window;
}

class ClusterBatches final : public RemoteBatches, public RemoteSweeps {
 public:
  ClusterBatches(const Manifest& whole, uint64_t fingerprint,
                 std::span<const size_t> shard_of_batch,
                 std::span<const std::string_view> shard_outlines,
                 std::shared_ptr<const Cluster> cluster)
      : vocabulary_(whole.vocabulary),
        sizes_(whole.statistics.batches),
        fingerprint_(fingerprint),
        cluster_(std::move(cluster)),
        shards_(shard_outlines.size()) {
    RequireMatch(shard_of_batch.size() == sizes_.size());
    for (const size_t shard : shard_of_batch) {
      RequireMatch(shard < shards_.size());
      places_.push_back({shard, shards_[shard].batch_ids.size()});
      shards_[shard].batch_ids.push_back(places_.size() - 1);
    }
    for (size_t shard = 0; shard < shards_.size(); ++shard) {
      const Manifest own = DecodeOutline(shard_outlines[shard], "the outline of a shard");
      RequireMatch(std::ranges::equal(own.statistics.batches, shards_[shard].batch_ids, {}, {},
                                      [&](size_t batch) { return sizes_[batch]; }));
      MatchNames(*own.vocabulary, *vocabulary_, shards_[shard]);
    }
  }

  const Cluster& cluster() const { return *cluster_; }
  uint64_t fingerprint() const override { return fingerprint_; }
  bool in_memory() const override { return false; }
  std::shared_ptr<const Batch> Load(size_t index) const override { return Fetch({index}); }

  std::shared_ptr<const Batch> LoadPart(const BatchPart& part) const override {
    const std::array key{part.batch, part.stripe, part.num_stripes};
    {
      const std::lock_guard lock(mutex_);
      if (const auto found = kept_.find(key); found != kept_.end()) return found->second;
    }
    std::shared_ptr<const Batch> batch = Fetch(part);
    const std::lock_guard lock(mutex_);
    if ((kept_edges_ += batch->num_edges()) > kMostKeptEdges) {
      kept_.clear();
      kept_edges_ = batch->num_edges();
    }
    return kept_[key] = std::move(batch);
  }

  Evaluation RunEStep(const RemoteModel& model, const EStepRequest& request) const override {
    const MasterModel for_workers = ModelForWorkers(model);
    const size_t topics = model.state.num_topics();
    const size_t most_containers =
        request.on_window ? kThetaBytesPerRound / (topics * sizeof(float)) : SIZE_MAX;
    Evaluation evaluation = EmptyEvaluation(*vocabulary_, topics);
    uint64_t position = 0;
    for (size_t first = 0, last = 0; first < request.parts.size(); first = last) {
      std::map<size_t, Share> shares;
      for (const uint64_t start = position;
           last < request.parts.size() && position - start < most_containers; ++last) {
        const auto [batch, stripe, num_stripes] = request.parts[last];
        const size_t count = (sizes_[batch].containers + num_stripes - 1 - stripe) / num_stripes;
        if (count == 0) continue;
        Share& share = shares[places_[batch].shard];
        share.parts.push_back({places_[batch].index, stripe, num_stripes});
        share.first_containers.push_back(std::exchange(position, position + count));
      }
      if (!shares.empty()) RunShares(model, for_workers, request, shares, evaluation);
      for (size_t i = first; i < last && request.on_batch; ++i) {
        request.on_batch(request.parts[i].batch);
      }
    }
    return evaluation;
  }

  double Sweep(const RemoteModel& model, const SweepRequest& request, TopicStore& topics,
               Matrix& counters) const override {
    const MasterModel for_workers = ModelForWorkers(model);
    ClusterRound round{.model = &for_workers, .combine = true};
    for (size_t shard = 0; shard < shards_.size(); ++shard) round.shards.push_back(shard);
    std::vector<simd::Topic> drawn;
    round.make_job = [&](size_t shard) {
      Packer job;
      job.Put(JobKind::kSweep);
      job.Put(SweepSettings{request.num_sweeps, Combine(request.seed, shard), request.counted});
      job.PutAll(shards_.at(shard).batch_ids);
      job.PutAll(request.floors);
      for (const std::vector<double>& totals : request.totals) job.PutAll(totals);
      for (const size_t batch : shards_[shard].batch_ids) {
        topics.Read(batch, drawn);
        job.PutAll(drawn);
      }
      PackShardRows(request.values, for_workers, model.vertices, shards_[shard].vertex_ids, job);
      return std::move(job).bytes();
    };
    double moved = 0;
    round.take_reply = [&](std::string_view bytes) {
      const Reply reply(bytes);
      reply.AddCountersTo(counters);
      moved += reply.findings().totals.at(0);
      for (const auto& [batch, piece] : reply.findings().pieces) {
        drawn.resize(sizes_.at(batch).edges);
        RequireSoundMessage(piece.size() == drawn.size() * sizeof(simd::Topic));
        piece.copy(reinterpret_cast<char*>(drawn.data()), piece.size());
        topics.Write(batch, drawn);
      }
    };
    cluster_->Run(round);
    return moved;
  }

 private:
  struct Place {
    size_t shard;
    size_t index;  // within it
  };

  void RunShares(const RemoteModel& model, const MasterModel& for_workers,
                 const EStepRequest& request, const std::map<size_t, Share>& shares,
                 Evaluation& evaluation) const {
    ClusterRound round{.model = &for_workers, .combine = !request.on_window};
    for (const auto& [shard, share] : shares) round.shards.push_back(shard);
    round.make_job = [&](size_t index) {
      const Shard& shard = shards_.at(index);
      std::vector<double> weights;
      if (!request.batch_weights.empty()) {
        for (const size_t batch : shard.batch_ids) weights.push_back(request.batch_weights[batch]);
      }
      Packer job;
      job.Put(JobKind::kEStep);
      job.Put(EStepSettings{vocabulary_->blocks().size(), request.left_out,
                            request.counters != nullptr, request.on_window != nullptr,
                            request.held_out});
      job.PutAll(shard.block_ids);
      job.PutAll(shares.at(index).parts);
      job.PutAll(shares.at(index).first_containers);
      job.PutAll(weights);
      PackShardRows(*model.state.phi, for_workers, model.vertices, shard.vertex_ids, job);
      return std::move(job).bytes();
    };
    std::map<uint64_t, Window> windows;
    round.take_reply = [&](std::string_view bytes) {
      const Reply reply(bytes);
      if (request.counters) reply.AddCountersTo(*request.counters);
      const size_t num_edges = AddFindings(reply.findings(), evaluation);
      if (request.num_edges) *request.num_edges += num_edges;
      for (const auto& [position, piece] : reply.findings().pieces) {
        windows[position] = ThetaWindow(piece, model.state.num_topics());
      }
    };
    cluster_->Run(round);
    for (const auto& [position, window] : windows) request.on_window(window);
  }

  std::shared_ptr<const Batch> Fetch(const BatchPart& part) const {
    const Place place = places_[part.batch];
    auto batch = std::make_shared<Batch>();
    ClusterRound round{.shards = {place.shard}};
    round.make_job = [&](size_t) {
      Packer job;
      job.Put(JobKind::kRead);
      job.Put(BatchPart{place.index, part.stripe, part.num_stripes});
      return std::move(job).bytes();
    };
    round.take_reply = [&](std::string_view bytes) {
      Unpacker reply(bytes);
      *batch = {reply.TakeStrings(), reply.TakeAll<uint32_t>(), reply.TakeAll<float>(),
                reply.TakeAll<uint32_t>(), reply.TakeAll<VertexId>()};
    };
    cluster_->Run(round);
    for (VertexId& vertex : batch->vertices) vertex = shards_[place.shard].vertex_ids.at(vertex);
    batch->Validate(*vocabulary_);
    return batch;
  }

  std::shared_ptr<const Vocabulary> vocabulary_;
  std::vector<BatchSize> sizes_;
  uint64_t fingerprint_;
  std::shared_ptr<const Cluster> cluster_;
  std::vector<Shard> shards_;
  std::vector<Place> places_;  // by batch

  mutable std::mutex mutex_;
  mutable std::map<std::array<size_t, 3>, std::shared_ptr<const Batch>> kept_;
  mutable size_t kept_edges_ = 0;
};

}  // namespace

Collection OpenOnCluster(std::string_view outline, std::span<const size_t> shard_of_batch,
                         std::span<const std::string_view> shard_outlines,
                         std::shared_ptr<const Cluster> cluster) {
  Manifest whole = DecodeOutline(outline, "the outline");
  auto batches = std::make_shared<ClusterBatches>(whole, Checksum(outline), shard_of_batch,
                                                  shard_outlines, std::move(cluster));
  return AsCollection(std::move(whole), std::move(batches));
}

const Cluster* ClusterOf(const Collection& data) {
  const auto* batches = dynamic_cast<const ClusterBatches*>(&data.source());
  return batches ? &batches->cluster() : nullptr;
}

}  // namespace transartm
