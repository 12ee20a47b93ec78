#include "fit/sampler.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "em/heavy_rows.h"
#include "fit/has_regularizer.h"

namespace transartm {
namespace {

// Below this, reading a whole row with vector instructions beats following a list.
constexpr size_t kFewestSparseTopics = 400;
// Phi is updated at least this many times in a sweep, and after at most this many edges.
constexpr size_t kFewestUpdates = 32;
constexpr size_t kMostEdgesPerUpdate = 32'768;

// The largest block whose vertices all stand alone in their edges.
std::optional<BlockId> WordBlock(const Training& training) {
  const Layout& layout = *training.store.state()->layout;

  const Vocabulary& vocabulary = training.data.vocabulary();
  const Statistics& statistics = training.data.statistics();
  std::set<std::string_view> joint_types;
  for (BlockId block = 0; block < vocabulary.blocks().size(); ++block) {
    if (statistics.joint_weights[block] > 0) joint_types.insert(vocabulary.blocks()[block].type);
  }
  std::vector<double> weights(layout.block_rows.size());
  for (BlockId block = 0; block < vocabulary.blocks().size(); ++block) {
    const Block& named = vocabulary.blocks()[block];
    weights[*layout.BlockFor(named)] +=
        joint_types.contains(named.type) ? -INFINITY : statistics.single_weights[block];
  }
  const auto best = std::max_element(weights.begin(), weights.end());
  return *best > 0 ? std::optional(static_cast<BlockId>(best - weights.begin())) : std::nullopt;
}

// What regularizers of Phi add is dense.
bool IsSparse(const Training& training) {
  return training.options.num_topics >= kFewestSparseTopics &&
         !Has<PhiRegularizer>(training.options) && WordBlock(training) &&
         !RemoteSweeps::Of(training.data);
}

}  // namespace

Sampler::Sampler(const Training& training, const DataScale& scale, EStep& e_step, MStep& m_step)
    : training_(training),
      e_step_(e_step),
      m_step_(m_step),
      layout_(training.store.state()->layout),
      regularized_(Has<PhiRegularizer>(training.options)),
      most_weight_(scale.most_weight),
      word_block_(WordBlock(training)),
      topics_(training.data),
      sweeper_(layout_->num_topics(), layout_->block_rows.size(), training.pool) {
  if (!IsSparse(training)) return;
  const RowRange rows = layout_->block_rows[*word_block_];
  std::vector<uint64_t> occurrences(rows.size());
  const std::vector<uint32_t>& row_of = e_step.vertices().rows();
  for (VertexId vertex = 0; vertex < row_of.size(); ++vertex) {
    if (row_of[vertex] - rows.begin < rows.size()) {
      occurrences[row_of[vertex] - rows.begin] +=
          training.data.statistics().vertex_occurrences[vertex];
    }
  }
  sparse_.emplace(occurrences, layout_->num_topics());
}

double Sampler::EmCost(const Training& training) {
  if (!IsSparse(training)) return 1;
  return static_cast<double>(training.options.num_topics) / kFewestSparseTopics;
}

void Sampler::Start(const Round& round) {
  if (remote_) return static_cast<void>(SweepRemotely(round, false));
  CountTable table = MakeTable(round, false);
  Sweep(round, table, false);
}

double Sampler::Run(const Round& round) {
  if (remote_) return SweepRemotely(round, true);
  if (sparse_) sparse_->Clear();
  CountTable table = MakeTable(round, true);
  for (size_t index = 0; index < training_.data.num_batches(); ++index) AddBatch(index, table);
  return Sweep(round, table, true);
}

std::shared_ptr<Matrix> Sampler::Count() {
  if (remote_) return CopyRemoteCounts();
  const std::shared_ptr<Matrix> counters = m_step_.ZeroCounters();
  CountTable table(*layout_, e_step_.vertices(), counters,
                   BlockSums(layout_->block_rows.size(), std::vector<double>(counters->stride())),
                   most_weight_, training_.pool);
  HeavyRows heavy_rows(e_step_.vertices().heavy_rows(), *counters);
  for (size_t index = 0; index < training_.data.num_batches(); ++index) {
    AddBatch(index, table);
    heavy_rows.Drain(0, counters->stride());
  }
  heavy_rows.Finish();
  return counters;
}

// Phi times its sums is n + prior + r, clipped at 0.
CountTable Sampler::MakeTable(const Round& round, bool less_counts) {
  const std::shared_ptr<const ModelState> model = training_.store.state();
  const bool sparse = sparse_ && less_counts;
  const size_t topics = layout_->num_topics();
  std::shared_ptr<Matrix> values = m_step_.SpareMatrix();
  BlockSums totals = m_step_.rows().ForEach([&](const RowTasks::Tile& tile) {
    if (sparse && tile.block == word_block_) return;
    const float* sums = round.phi_sums.data(tile.block);
    const float prior = round.phi_prior[tile.block];
    const float shift = prior - round.added_prior[tile.block];
    for (size_t row = tile.rows.begin; row < tile.rows.end; ++row) {
      const float* phi = model->phi->data(row);
      const float* counts = model->counts->data(row);
      float* out = values->data(row);
      if (less_counts && !regularized_) {
        std::fill_n(out, topics, prior);
      } else {
        const float less = less_counts;
        for (size_t t = 0; t < topics; ++t) out[t] = phi[t] * sums[t] + shift - less * counts[t];
      }
    }
  });
  for (BlockId block = 0; block < totals.size(); ++block) {
    const auto size = static_cast<double>(layout_->block_rows[block].size());
    for (size_t t = 0; t < topics; ++t) {
      const double kept = less_counts ? (*model->topic_mass)[block][t] : 0;
      const double added = round.phi_sums[block][t] - kept - size * round.added_prior[block];
      totals[block][t] = size * round.phi_prior[block] + (less_counts && !regularized_ ? 0 : added);
    }
  }
  return {*layout_,     e_step_.vertices(), std::move(values), std::move(totals),
          most_weight_, training_.pool,     word_block_,       sparse ? &*sparse_ : nullptr};
}

double Sampler::Sweep(const Round& round, CountTable& table, bool counted) {
  const Collection& data = training_.data;
  const std::shared_ptr<const ModelState> model = training_.store.state();
  size_t moved = 0;
  const std::vector<float> floors = Floors(round);
  const size_t edges_per_update = std::min(data.num_edges() / kFewestUpdates, kMostEdgesPerUpdate);

  for (size_t number = 0; number < round.num_sweeps; ++number) {
    for (size_t index = 0; index < data.num_batches(); ++index) {
      const std::shared_ptr<const Batch> batch = Load(index);
      const ContainerTerms terms(training_.options, *model, *batch, data.vocabulary());
      new_topics_.resize(batch->num_edges());
      const simd::Sweep sweep{batch->vertices.data(),
                              EdgesOf(*batch, 0, 0).offsets,
                              batch->num_edges(),
                              weights_.data(),
                              old_topics_.data(),
                              new_topics_.data(),
                              Combine(Combine(round.seed, number), index),
                              static_cast<float>(counted)};
      const std::vector<uint32_t>& offsets = batch->container_offsets;
      for (size_t first = 0, last = 0; first < batch->num_containers(); first = last) {
        while (++last < batch->num_containers() &&
               offsets[last] - offsets[first] < edges_per_update) {
        }
        sweeper_.Draw(table.Numerators(floors), sweep, *batch, terms, first, last);
        if (!counted) continue;
        table.Apply({*batch, offsets[first], offsets[last], weights_.data(), old_topics_.data(),
                     new_topics_.data()});
      }
      topics_.Write(index, new_topics_);
      if (number + 1 < round.num_sweeps) continue;
      for (size_t x = 0; x < new_topics_.size(); ++x) moved += old_topics_[x] != new_topics_[x];
    }
  }
  return static_cast<double>(moved) / static_cast<double>(data.num_edges());
}

std::vector<float> Sampler::Floors(const Round& round) const {
  return regularized_ ? std::vector<float>(round.phi_prior.size()) : round.phi_prior;
}

std::shared_ptr<const Batch> Sampler::Load(size_t index) {
  std::shared_ptr<const Batch> batch = e_step_.reader().Read({index});
  weights_.resize(batch->num_edges());
  e_step_.vertices().Weigh(*batch, 0, batch->num_edges(), weights_.data());
  topics_.Read(index, old_topics_);
  return batch;
}

void Sampler::AddBatch(size_t index, CountTable& table) {
  const std::shared_ptr<const Batch> batch = Load(index);
  table.Apply({*batch, 0, batch->num_edges(), weights_.data(), nullptr, old_topics_.data()});
}

}  // namespace transartm
