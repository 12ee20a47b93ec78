#include "fit/sweep.h"

#include <algorithm>
#include <deque>

namespace transartm {
namespace {

constexpr size_t kLongestPiece = 1024;
constexpr size_t kFewestSharedEdges = 1024;
// The lanes' rows should stay in the first-level cache.
constexpr size_t kLaneFloats = 2048;

enum LaneRow { kCounts, kPrior, kScaled, kRunningSums, kRowsPerLane };
constexpr size_t kScratchRows = 2;

// Lanes jump between short runs of the batch, which the CPU does not foresee.
void Prefetch(const simd::Sweep& sweep, size_t first, size_t last) {
  constexpr size_t kPerLine = 64 / sizeof(uint32_t);
  for (size_t x = first; x < last; x += kPerLine) {
    __builtin_prefetch(sweep.offsets ? sweep.offsets + x : sweep.vertices + x);
    __builtin_prefetch(sweep.new_topics + x, 1);
  }
}

}  // namespace

Sweeper::Sweeper(size_t topics, size_t num_blocks, ProcessorPool& pool)
    : pool_(pool),
      topics_(topics),
      stride_(Matrix::StrideFor(topics)),
      num_lanes_(std::clamp<size_t>(kLaneFloats / stride_, 2, simd::kMostLanes)) {
  for (size_t i = 0; i < pool.size(); ++i) {
    workers_.push_back({Matrix(kScratchRows + num_lanes_ * kRowsPerLane, topics),
                        std::vector<float>(num_blocks + Matrix::kRowMultiple)});
  }
}

void Sweeper::Draw(const simd::Numerators& numerators, const simd::Sweep& sweep, const Batch& batch,
                   const ContainerTerms& terms, size_t first_container, size_t last_container) {
  const Task task{numerators, sweep, batch, terms};
  const std::vector<uint32_t>& offsets = batch.container_offsets;
  std::deque<Matrix> starts;
  pieces_.clear();
  for (size_t d = first_container; d < last_container; ++d) {
    const float* start = nullptr;
    if (offsets[d + 1] - offsets[d] > kLongestPiece) {
      Matrix& rows = starts.emplace_back(2, topics_);
      Open(task, d, rows.data(kCounts), rows.data(kPrior), workers_[0].rows.data());
      start = rows.data();
    }
    for (size_t x = offsets[d]; x < offsets[d + 1]; x += kLongestPiece) {
      pieces_.push_back({d, x, std::min<size_t>(x + kLongestPiece, offsets[d + 1]), start});
    }
  }
  // Long pieces first, so that lanes and threads end together.
  const size_t num_edges = offsets[last_container] - offsets[first_container];
  std::partition(pieces_.begin(), pieces_.end(), [&](const Piece& piece) {
    return (piece.last - piece.first) * pieces_.size() > num_edges;
  });
  std::atomic<size_t> next_piece = 0;
  pool_.Run(num_edges < kFewestSharedEdges ? 1 : pool_.size(),
            [&](size_t, size_t worker) { Work(task, next_piece, workers_[worker]); });
}

void Sweeper::Open(const Task& task, size_t container, float* counts, float* prior,
                   float* scratch) const {
  std::fill_n(counts, stride_, 0.f);
  float mass = 0;
  for (size_t x = task.batch.container_offsets[container];
       x < task.batch.container_offsets[container + 1]; ++x) {
    const simd::Topic topic = task.sweep.old_topics[x];
    if (topic != simd::kNoTopic) counts[topic] += task.sweep.weights[x];
    mass += task.sweep.weights[x];
  }
  task.terms.Constant(container, mass, scratch, prior);
  if (task.terms.varies() && mass > 0) {
    float* theta = scratch + stride_;
    for (size_t t = 0; t < topics_; ++t) theta[t] = counts[t] / mass;
    // The sampler stands for inner passes that have converged.
    task.terms.AddVarying({container, SIZE_MAX, {theta, topics_}, {counts, topics_}}, mass, scratch,
                          prior);
  }
  for (size_t t = 0; t < stride_; ++t) counts[t] += prior[t];
}

void Sweeper::Work(const Task& task, std::atomic<size_t>& next_piece, Worker& worker) {
  float* scratch = worker.rows.data();
  const auto refill = [&](simd::Lane& lane) {
    const size_t index = next_piece++;
    if (index >= pieces_.size()) return false;
    if (index % 32 == 0) pool_.CheckStop();
    const Piece& piece = pieces_[index];
    const Piece& soon = pieces_[std::min(index + pool_.size(), pieces_.size() - 1)];
    Prefetch(task.sweep, soon.first, soon.last);
    if (piece.start) {
      std::copy_n(piece.start, 2 * stride_, lane.counts);
    } else {
      Open(task, piece.container, lane.counts, lane.counts + stride_, scratch);
    }
    if (task.numerators.num_words > 0) kernels_.scale(task.numerators, lane);
    lane.next = piece.first;
    lane.end = piece.last;
    return true;
  };

  simd::Lane lanes[simd::kMostLanes];
  size_t active = num_lanes_;
  for (size_t i = 0; i < num_lanes_; ++i) {
    const auto row = [&](LaneRow which) {
      return worker.rows.data(kScratchRows + i * kRowsPerLane + which);
    };
    lanes[i] = {0, 0, row(kPrior), row(kCounts), row(kScaled), 0, row(kRunningSums)};
  }
  while (true) {
    size_t steps = kLongestPiece;
    for (size_t i = 0; i < active;) {
      if (lanes[i].next == lanes[i].end && !refill(lanes[i])) {
        lanes[i] = lanes[--active];
      } else {
        steps = std::min(steps, lanes[i].end - lanes[i].next);
        ++i;
      }
    }
    if (active == 0) return;
    kernels_.advance(task.numerators, task.sweep, lanes, active, steps, scratch,
                     worker.block_scratch.data());
  }
}

}  // namespace transartm
