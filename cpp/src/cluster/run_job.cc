// The worker's end of a job.

#include "cluster/job.h"
#include "cluster/reply.h"
#include "fit/sampler.h"
#include "transartm/cluster.h"

namespace transartm {
namespace {

class NoCheckpoints : public Checkpoints {
  Bookmark TakeStart() override { return {}; }
  bool Due() override { return false; }
  void Save(Bookmark) override {}
};

std::string ReadPart(const Collection& shard, Unpacker& job) {
  const std::shared_ptr<const Batch> batch = BatchReader(shard).Read(job.Take<BatchPart>());
  Packer packer;
  packer.PutStrings(batch->container_ids);
  packer.PutAll(batch->container_offsets);
  packer.PutAll(batch->weights);
  packer.PutAll(batch->edge_offsets);
  packer.PutAll(batch->vertices);
  return std::move(packer).bytes();
}

// Theta and the container ids of one part after another.
class ThetaPieces {
 public:
  explicit ThetaPieces(size_t topics) : topics_(topics) {}

  void Add(const Window& window) {
    if (window.first == 0) theta_.clear();
    for (size_t d = window.first; d < window.last; ++d) {
      const std::span<const float> theta = window.theta[d - window.first];
      theta_.insert(theta_.end(), theta.begin(), theta.end());
    }
    if (window.last < window.batch->num_containers()) return;
    Packer packer;
    packer.PutStrings(window.batch->container_ids);
    packer.PutRows(window.last, topics_, [&](size_t d) { return &theta_[d * topics_]; });
    pieces_.push_back(std::move(packer).bytes());
  }

  const std::vector<std::string>& pieces() const { return pieces_; }

 private:
  size_t topics_;
  std::vector<float> theta_;
  std::vector<std::string> pieces_;
};

std::string RunEStep(const Collection& shard, const MasterModel& model, Unpacker& job,
                     ProcessorPool& pool) {
  const auto settings = job.Take<EStepSettings>();
  const auto block_ids = job.TakeAll<BlockId>();
  const auto parts = job.TakeAll<BatchPart>();
  const auto first_containers = job.TakeAll<uint64_t>();
  const auto batch_weights = job.TakeAll<double>();
  const ShardModel own(model, shard, job);
  const size_t topics = own.state.num_topics();
  RequireSoundMessage(first_containers.size() == parts.size() &&
                      (batch_weights.empty() || batch_weights.size() == shard.num_batches()));

  Matrix counters(settings.wants_counters ? own.rows.size() : 0, topics);
  size_t num_edges = 0;
  ThetaPieces theta(topics);
  EStepRequest request{.parts = parts,
                       .counters = settings.wants_counters ? &counters : nullptr,
                       .batch_weights = batch_weights,
                       .held_out = settings.held_out != 0,
                       .first_containers = first_containers,
                       .left_out = settings.left_out,
                       .num_edges = &num_edges};
  if (settings.wants_theta) request.on_window = [&](const Window& window) { theta.Add(window); };
  const std::shared_ptr<const ModelOptions> options = model.options();
  const Evaluation evaluation =
      EStep(*options, *own.state.layout, shard, pool).Run(own.state, request);

  Findings findings = ToFindings(evaluation, num_edges, block_ids, settings.num_blocks);
  RequireSoundMessage(!settings.wants_theta || theta.pieces().size() == parts.size());
  for (size_t i = 0; i < theta.pieces().size(); ++i) {
    findings.pieces[first_containers[i]] = theta.pieces()[i];
  }
  return PackReply(findings, std::span(own.rows).first(counters.rows()), counters);
}

std::string RunSweeps(const Collection& shard, const MasterModel& model, Unpacker& job,
                      ProcessorPool& pool, const Monitor& monitor) {
  const auto settings = job.Take<SweepSettings>();
  const auto batch_ids = job.TakeAll<uint64_t>();
  const auto floors = job.TakeAll<float>();
  BlockSums totals;
  while (totals.size() < floors.size()) totals.push_back(job.TakeAll<double>());
  std::vector<std::vector<simd::Topic>> topics;
  for (const BatchSize& size : shard.statistics().batches) {
    RequireSoundMessage(topics.emplace_back(job.TakeAll<simd::Topic>()).size() == size.edges);
  }
  ShardModel own(model, shard, job);
  RequireSoundMessage(batch_ids.size() == topics.size() &&
                      floors.size() == own.state.layout->block_rows.size());
  own.state.phi = model.state()->phi;

  const std::shared_ptr<const ModelOptions> options = model.options();
  StateStore store;
  store.Publish(own.state);
  NoCheckpoints checkpoints;
  const Training training{*options, shard, store, pool, monitor, checkpoints};
  EStep e_step(*options, *own.state.layout, shard, pool);
  MStep m_step(*options, store, pool);
  Sampler sampler(training, DataScale(*own.state.layout, e_step.vertices(), shard), e_step, m_step);
  for (size_t index = 0; index < topics.size(); ++index)
    sampler.topics().Write(index, topics[index]);
  const SweepRequest request{*own.values,         totals,       floors, settings.counted != 0,
                             settings.num_sweeps, settings.seed};
  Findings findings{{sampler.SweepShard(request, std::move(own.values))}};
  for (size_t index = 0; index < topics.size(); ++index) {
    sampler.topics().Read(index, topics[index]);
    findings.pieces[batch_ids[index]] = wire::BytesOf(topics[index].data(), topics[index].size());
  }
  return PackReply(findings, own.rows, *sampler.Count());
}

}  // namespace

std::string RunJob(const Collection& shard, const MasterModel* model, std::string_view job,
                   size_t num_threads, const Monitor& monitor) {
  Unpacker unpacker(job);
  const auto kind = unpacker.Take<JobKind>();
  if (kind == JobKind::kRead) return ReadPart(shard, unpacker);
  RequireSoundMessage(model != nullptr);
  ProcessorPool pool(num_threads, monitor);
  return kind == JobKind::kEStep ? RunEStep(shard, *model, unpacker, pool)
                                 : RunSweeps(shard, *model, unpacker, pool, monitor);
}

}  // namespace transartm
