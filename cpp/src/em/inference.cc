#include "em/inference.h"

#include <algorithm>
#include <numeric>

namespace transartm {
namespace {

constexpr size_t kMostInnerPasses = 1000;
// The vertex products of one short container, and those kept of one long container.
constexpr size_t kShortBytes = 4 << 20;
constexpr size_t kKeptBytes = 32 << 20;
// A long container has at least this many segments, which go to at most this many tasks.
constexpr size_t kFewestSegments = 16;
constexpr size_t kMostShares = 256;

size_t DivideUp(size_t a, size_t b) { return (a + b - 1) / b; }

void AddTo(float* sums, const float* values, size_t count) {
  for (size_t t = 0; t < count; ++t) sums[t] += values[t];
}

}  // namespace

simd::Edges EdgesOf(const Batch& batch, size_t first, size_t count) {
  return {batch.vertices.data(), batch.edge_offsets.empty() ? nullptr : batch.edge_offsets.data(),
          batch.vertices.size(), first, count};
}

float Inference::SegmentBuffer::Gather(const BatchTask& task, size_t first, size_t count,
                                       const simd::EdgeKernels& kernels, float* scratch) {
  if (rows_.size() < count + simd::kSegmentPadding) {
    rows_.resize(count + simd::kSegmentPadding);
    shifts_.resize(rows_.size());
    weights_.resize(rows_.size());
    segment_ = {0, rows_.data(), shifts_.data(), weights_.data()};
  }
  if (!task.batch.edge_offsets.empty() && products_.rows() < count) {
    products_ = Matrix(count + products_.rows() / 2, task.phi.topics);
  }
  kernels.gather(task.phi, EdgesOf(task.batch, first, count), products_.data(), scratch, segment_);
  return task.vertices.Weigh(task.batch, first, count, weights_.data());
}

Inference::Inference(const ModelOptions& options, size_t topics, ProcessorPool& pool)
    : options_(options),
      pool_(pool),
      topics_(topics),
      stride_(Matrix::StrideFor(topics)),
      longest_short_(std::clamp<size_t>(kShortBytes / Matrix::BytesFor(1, topics), 256, 8192)),
      workers_(pool.size()) {}

Inference::Worker& Inference::WorkerAt(size_t index) {
  Worker& worker = workers_[index];
  if (worker.rows.empty()) worker.rows = Matrix(kNumRows, topics_);
  return worker;
}

template <typename CountTopics>
void Inference::Iterate(const BatchTask& task, size_t container, float mass, Worker& worker,
                        float* theta, CountTopics count_topics) {
  std::fill_n(theta, topics_, 1.f / static_cast<float>(topics_));
  if (mass == 0) return;
  if (task.inner.theta) std::copy_n(task.inner.theta->data(container), topics_, theta);
  float* counts = worker.rows.data(kCounts);
  float* scratch = worker.rows.data(kScratch);
  float* constant = worker.rows.data(kConstant);
  float* addend = task.terms.varies() ? worker.rows.data(kAddend) : constant;
  task.terms.Constant(container, mass, scratch, constant);

  const double tolerance = task.left_out ? -1 : options_.theta_tolerance.value_or(-1);
  const size_t passes = task.left_out     ? task.left_out.passes
                        : task.inner.last ? task.inner.last
                        : tolerance >= 0  ? kMostInnerPasses
                                          : options_.num_document_passes;
  simd::ThetaUpdate update{};
  for (size_t pass = task.inner.first; pass < passes; ++pass) {
    if (pass % 32 == 31) pool_.CheckStop();
    count_topics(update.total, counts);
    if (task.terms.varies()) {
      std::copy_n(constant, stride_, addend);
      task.terms.AddVarying({container, pass, {theta, topics_}, {counts, topics_}}, mass, scratch,
                            addend);
    }
    update = kernels_.edge.update_theta(counts, addend, topics_, theta);
    if (update.change <= tolerance) break;
  }
}

bool Inference::InferShort(const BatchTask& task, size_t container, size_t worker_index,
                           simd::Lookahead& lookahead, const ContainerOutput& output) {
  Worker& worker = WorkerAt(worker_index);
  const size_t first = task.batch.container_offsets[container];
  const size_t count = task.batch.container_offsets[container + 1] - first;
  const float mass =
      worker.buffer.Gather(task, first, count, kernels_.edge, worker.rows.data(kScratch));
  const simd::Segment& segment = worker.buffer.segment();
  if (task.reshapes()) {
    InferReshaped(task, container, mass, worker, output);
  } else if (task.left_out) {
    InferLeftOut(task, container, mass, worker, lookahead, output);
  } else {
    Iterate(task, container, mass, worker, output.theta, [&](float, float* counts) {
      kernels_.edge.count_topics(segment, output.theta, topics_, lookahead, counts);
    });
    Finish(task, segment, 0, worker, output);
  }
  return mass > 0;
}

void Inference::InferReshaped(const BatchTask& task, size_t container, float mass, Worker& worker,
                              const ContainerOutput& output) {
  const simd::Segment& segment = worker.buffer.segment();
  const float* theta = output.theta;
  size_t passes_done = 0;
  const auto reshaped_posteriors = [&] {
    for (size_t i = 0; i < segment.count; ++i) {
      const float* row = segment.rows[i];
      const float total = kernels_.matrix.dot(row, theta, stride_);
      const float scale = total >= kSmallestProbability ? 1 / total : 0;
      float* posterior = output.posteriors + i * stride_;
      for (size_t t = 0; t < stride_; ++t) posterior[t] = row[t] * theta[t] * scale;
    }
    if (segment.count == 0) return;
    task.terms.Reshape({container, passes_done++, {theta, topics_}},
                       {output.posteriors, segment.count, stride_});
  };
  Iterate(task, container, mass, worker, output.theta, [&](float, float* counts) {
    reshaped_posteriors();
    std::fill_n(counts, stride_, 0.f);
    for (size_t i = 0; i < segment.count; ++i) {
      const float* posterior = output.posteriors + i * stride_;
      const float weight = segment.weights[i];
      for (size_t t = 0; t < topics_; ++t) counts[t] += weight * posterior[t];
    }
  });
  reshaped_posteriors();
  Finish(task, segment, 0, worker, output);
  for (size_t i = 0; i < segment.count; ++i) {
    output.ratios[i] = segment.weights[i] * task.counter_scale;
  }
}

// Plain EM lets an edge vote for the topic that then explains it, and so overfits theta.
void Inference::InferLeftOut(const BatchTask& task, size_t container, float mass, Worker& worker,
                             simd::Lookahead& lookahead, const ContainerOutput& output) {
  const simd::Segment& segment = worker.buffer.segment();
  const size_t room = segment.count + simd::kSegmentPadding;
  if (worker.posteriors.rows() < room) worker.posteriors = Matrix(room + room / 2, topics_);
  worker.ratios.resize(std::max(worker.ratios.size(), room));
  std::fill_n(worker.ratios.begin(), segment.count, 0.f);
  simd::Posteriors posteriors{worker.posteriors.data(), worker.ratios.data(), stride_};
  size_t pass = 0;
  Iterate(task, container, mass, worker, output.theta, [&](float total, float* counts) {
    const bool is_last = ++pass == task.left_out.passes;
    posteriors.out = is_last ? output.posteriors : posteriors.values;
    posteriors.sharpened = is_last && task.left_out.sharpened;
    kernels_.edge.count_topics_left_out(segment, output.theta, topics_,
                                        total > 0 ? task.left_out.share / total : 0, posteriors,
                                        lookahead, counts);
  });
  if (pass == 0) std::fill_n(output.posteriors, segment.count * stride_, 0.f);
  for (size_t i = 0; i < segment.count; ++i)
    output.ratios[i] = posteriors.ratios[i] * task.counter_scale;
}

bool Inference::InferLong(const BatchTask& task, size_t container, const ContainerOutput& output) {
  const size_t first = task.batch.container_offsets[container];
  const size_t count = task.batch.container_offsets[container + 1] - first;
  const size_t length = longest_short_ / kFewestSegments / 8 * 8;
  const size_t num_segments = DivideUp(count, length);
  const size_t per_share = DivideUp(num_segments, kMostShares);
  const size_t num_shares = DivideUp(num_segments, per_share);
  const size_t edge_bytes = 16 + (task.batch.edge_offsets.empty() ? 0 : stride_ * sizeof(float));
  const size_t num_kept = std::min(num_segments, kKeptBytes / (length * edge_bytes));
  kept_segments_.resize(num_kept);
  if (share_counts_.rows() < num_shares) share_counts_ = Matrix(num_shares, topics_);

  // Calls visit(share, segment's index, worker) for every segment, a share's in order.
  const auto for_each_segment = [&](auto visit) {
    pool_.Run(num_shares, [&](size_t share, size_t worker) {
      const size_t end = std::min(num_segments, (share + 1) * per_share);
      for (size_t s = share * per_share; s < end; ++s) visit(share, s, WorkerAt(worker));
    });
  };
  const auto gather = [&](SegmentBuffer& buffer, size_t s, Worker& worker) {
    return buffer.Gather(task, first + s * length, std::min(length, count - s * length),
                         kernels_.edge, worker.rows.data(kScratch));
  };
  const auto segment_at = [&](size_t s, Worker& worker) -> const simd::Segment& {
    if (s < num_kept) return kept_segments_[s].segment();
    gather(worker.buffer, s, worker);
    return worker.buffer.segment();
  };

  std::vector<double> masses(num_shares);
  for_each_segment([&](size_t share, size_t s, Worker& worker) {
    if (s < num_kept) {
      masses[share] += gather(kept_segments_[s], s, worker);
    } else {
      worker.ratios.resize(std::max(worker.ratios.size(), length));
      masses[share] +=
          task.vertices.Weigh(task.batch, first + s * length, std::min(length, count - s * length),
                              worker.ratios.data());
    }
  });
  const auto mass = static_cast<float>(std::accumulate(masses.begin(), masses.end(), 0.0));

  Iterate(task, container, mass, WorkerAt(0), output.theta, [&](float, float* counts) {
    for_each_segment([&](size_t share, size_t s, Worker& worker) {
      simd::Lookahead nothing{};
      float* partial = worker.rows.data(kPartialCounts);
      kernels_.edge.count_topics(segment_at(s, worker), output.theta, topics_, nothing, partial);
      if (s % per_share == 0) std::fill_n(share_counts_.data(share), stride_, 0.f);
      AddTo(share_counts_.data(share), partial, stride_);
    });
    std::fill_n(counts, stride_, 0.f);
    for (size_t share = 0; share < num_shares; ++share) {
      AddTo(counts, share_counts_.data(share), stride_);
    }
  });
  for_each_segment([&](size_t, size_t s, Worker& worker) {
    Finish(task, segment_at(s, worker), s * length, worker, output);
  });
  return mass > 0;
}

void Inference::Finish(const BatchTask& task, const simd::Segment& segment, size_t offset,
                       Worker& worker, const ContainerOutput& output) {
  // The kernel writes whole vectors, which in `output` would run into the next container's edges.
  for (std::vector<float>* values : {&worker.log_p, &worker.ratios}) {
    values->resize(std::max(values->size(), segment.count + simd::kSegmentPadding));
  }
  kernels_.edge.evaluate(segment, output.theta, topics_, worker.log_p.data(), worker.ratios.data());
  std::copy_n(worker.log_p.data(), segment.count, output.log_p + offset);
  std::copy_n(segment.shifts, segment.count, output.shifts + offset);
  std::transform(worker.ratios.data(), worker.ratios.data() + segment.count, output.ratios + offset,
                 [scale = task.counter_scale](float ratio) { return ratio * scale; });
}

}  // namespace transartm
