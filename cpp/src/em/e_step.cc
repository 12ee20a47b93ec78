#include "em/e_step.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "base/hash.h"
#include "em/counter_merge.h"
#include "em/remote_batches.h"
#include "em/tally.h"

namespace transartm {
namespace {

// Sizes of work, in edges. A container costs about as much as this many besides its own.
constexpr size_t kContainerCost = 8;
constexpr size_t kChunkCost = 512;
constexpr size_t kWindowCostPerThread = 16384;
// One thread merges soon, while the window's rows of Phi are still in its cache.
constexpr size_t kLoneWindowCost = 256;
constexpr size_t kWindowBytes = 16 << 20;
constexpr size_t kLookaheadVertices = 160;

size_t Cost(const Batch& batch, size_t first, size_t last) {
  return batch.container_offsets[last] - batch.container_offsets[first] +
         kContainerCost * (last - first);
}

struct Chunk {
  size_t first, last, cost;
};

// The tasks of a window, largest first so that the threads end together.
std::vector<Chunk> ChunksOf(const Window& window) {
  std::vector<Chunk> chunks;
  for (size_t first = window.first, last = first; first < window.last; first = last) {
    while (last < window.last && Cost(*window.batch, first, last) < kChunkCost) ++last;
    chunks.push_back({first, last, Cost(*window.batch, first, last)});
  }
  std::stable_partition(chunks.begin(), chunks.end(),
                        [](const Chunk& chunk) { return chunk.cost > 2 * kChunkCost; });
  return chunks;
}

// Each copy of a transaction goes to either half by a coin. Returns the hidden weights.
std::vector<float> HideHalf(Batch& batch, uint64_t seed, size_t first_container) {
  std::vector<float> hidden(batch.num_edges());
  for (size_t d = 0; d < batch.num_containers(); ++d) {
    const size_t first = batch.container_offsets[d];
    for (size_t x = first; x < batch.container_offsets[d + 1]; ++x) {
      const uint64_t coins = Combine(Combine(seed, first_container + d), x - first);
      const float weight = batch.weights[x];
      if (weight < 63) {
        const int whole = static_cast<int>(weight);
        hidden[x] = static_cast<float>(std::popcount(coins & ((uint64_t{1} << whole) - 1))) +
                    (coins >> 63 ? weight - static_cast<float>(whole) : 0);
      } else {
        hidden[x] = weight / 2;
      }
      batch.weights[x] = weight - hidden[x];
    }
  }
  return hidden;
}

template <typename Item>
void Reserve(std::vector<Item>& items, size_t count) {
  if (items.size() < count) items.resize(count);
}

void Reserve(Matrix& matrix, size_t rows, size_t columns) {
  if (matrix.rows() < rows) matrix = Matrix(rows + matrix.rows() / 2, columns);
}

}  // namespace

EStep::EStep(const ModelOptions& options, const Layout& layout, const Collection& data,
             ProcessorPool& pool)
    : options_(options),
      data_(data),
      pool_(pool),
      vertices_(layout, options, data),
      reader_(data),
      inference_(options, layout.num_topics(), pool),
      ones_(1, layout.num_topics()) {
  std::fill_n(ones_.data(), ones_.columns(), 1.f);
}

Evaluation EStep::Run(const ModelState& model, const EStepRequest& request) {
  const RemoteBatches* remote = RemoteBatches::Of(data_);
  if (remote && !request.inner_passes && (!request.on_window || request.theta_only)) {
    return remote->RunEStep({options_, model, vertices_}, request);
  }
  const simd::PhiRows phi{model.phi->data(), vertices_.rows().data(), ones_.data(), ones_.stride(),
                          ones_.columns()};
  Evaluation evaluation = EmptyEvaluation(data_.vocabulary(), phi.topics);
  std::optional<CounterMerge> merge;
  if (request.counters)
    merge.emplace(vertices_, phi, simd::ActiveKernels(), *request.counters, pool_);

  // One task for each slice of the counters. The first does the rest as well.
  const auto consume = [&](const Window& window, size_t threads) {
    const size_t num_slices = merge ? std::min(threads, merge->most_slices()) : 1;
    const auto task = [&, num_slices](size_t slice, size_t) {
      if (merge) merge->Add(window, slice, num_slices);
      if (slice > 0) return;
      if (!request.left_out) Tally(window, data_.vocabulary(), vertices_, evaluation);
      if (request.on_window) request.on_window(window);
    };
    return std::pair(num_slices, task);
  };

  std::unique_ptr<ProcessorPool::Job> consuming;
  size_t turn = 0;
  size_t first_container = 0;
  for (size_t i = 0; i < request.parts.size(); ++i) {
    const size_t index = request.parts[i].batch;
    const bool is_last_part = i + 1 == request.parts.size();
    std::shared_ptr<const Batch> batch = is_last_part
                                             ? reader_.Read(request.parts[i])
                                             : reader_.Read(request.parts[i], request.parts[i + 1]);
    std::shared_ptr<const std::vector<float>> scored_weights(batch, &batch->weights);
    if (request.num_edges) *request.num_edges += batch->num_edges();
    if (request.held_out) {
      if (!request.first_containers.empty()) first_container = request.first_containers[i];
      auto seen = std::make_shared<Batch>(*batch);
      scored_weights =
          std::make_shared<std::vector<float>>(HideHalf(*seen, options_.seed, first_container));
      batch = std::move(seen);
    }
    const ContainerTerms terms(options_, model, *batch, data_.vocabulary());
    const double weight = request.batch_weights.empty() ? 1 : request.batch_weights[index];
    const InnerPasses inner =
        request.inner_passes ? request.inner_passes(index, *batch) : InnerPasses{};
    const BatchTask task{*batch,           vertices_, phi, terms, static_cast<float>(weight),
                         request.left_out, inner};

    for (size_t first = 0; first < batch->num_containers();) {
      Window& window = windows_[turn++ % 2];
      window.batch = batch;
      window.scored_weights = scored_weights;
      window.first = first;
      Cut(task, window);
      Infer(task, window);
      first = window.last;

      if (consuming) std::exchange(consuming, nullptr)->Wait();
      const bool is_last = first == batch->num_containers() && is_last_part;
      if (is_last || pool_.size() == 1) {
        const auto [count, work] = consume(window, pool_.size());
        pool_.Run(count, work);
      } else {
        const auto [count, work] = consume(window, (pool_.size() + 1) / 2);
        consuming = pool_.Start(count, work);
      }
    }
    first_container += batch->num_containers();
    if (request.on_batch) request.on_batch(index);
  }
  if (consuming) consuming->Wait();
  if (merge) merge->Finish();
  return evaluation;
}

bool EStep::IsLong(const BatchTask& task, size_t container) const {
  // A regularizer of p_tdx needs the whole container at once.
  return !task.reshapes() &&
         Cost(task.batch, container, container + 1) - kContainerCost > inference_.longest_short();
}

void EStep::Cut(const BatchTask& task, Window& window) const {
  const Batch& batch = task.batch;
  // In a long container one edge's own share is too small to matter.
  window.has_posteriors = task.reshapes() || (task.left_out && !IsLong(task, window.first));
  const size_t most_rows = kWindowBytes / Matrix::BytesFor(1, task.phi.topics);
  size_t most_cost = pool_.size() == 1 ? kLoneWindowCost : kWindowCostPerThread * pool_.size();
  most_cost = std::min(most_cost, most_rows * (window.has_posteriors ? 1 : kContainerCost));

  window.last = window.first + 1;
  if (!IsLong(task, window.first)) {
    while (window.last < batch.num_containers() && !IsLong(task, window.last) &&
           Cost(batch, window.first, window.last) < most_cost) {
      ++window.last;
    }
  }
  const size_t edges = window.last_edge() - window.first_edge();
  Reserve(window.theta, window.last - window.first, task.phi.topics);
  Reserve(window.known, window.last - window.first);
  Reserve(window.log_p, edges);
  Reserve(window.ratios, edges);
  Reserve(window.shifts, edges);
  if (window.has_posteriors) Reserve(window.posteriors, edges, task.phi.topics);
}

void EStep::Infer(const BatchTask& task, Window& window) {
  const Batch& batch = task.batch;
  const auto output_for = [&](size_t d) -> ContainerOutput {
    const size_t offset = batch.container_offsets[d] - window.first_edge();
    return {window.theta.data(d - window.first), window.log_p.data() + offset,
            window.ratios.data() + offset, window.shifts.data() + offset,
            window.has_posteriors ? window.posteriors.data(offset) : nullptr};
  };
  if (IsLong(task, window.first)) {
    window.known[0] = inference_.InferLong(task, window.first, output_for(window.first));
    return;
  }
  const std::vector<Chunk> chunks = ChunksOf(window);
  pool_.Run(chunks.size(), [&](size_t index, size_t worker) {
    const Chunk& chunk = chunks[index];
    const VertexId* vertices = batch.vertices.data();
    const size_t reach =
        pool_.size() == 1 ? batch.num_edges() : batch.container_offsets[chunk.last];
    simd::Lookahead lookahead{&task.phi, vertices, vertices};
    for (size_t d = chunk.first; d < chunk.last; ++d) {
      if (batch.edge_offsets.empty()) {
        const size_t next = batch.container_offsets[d + 1];
        lookahead.next = std::max(lookahead.next, vertices + next);
        lookahead.end = vertices + std::min(reach, next + kLookaheadVertices);
      }
      window.known[d - window.first] =
          inference_.InferShort(task, d, worker, lookahead, output_for(d));
    }
  });
}

}  // namespace transartm
