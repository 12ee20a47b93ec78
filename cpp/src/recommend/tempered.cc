#include "recommend/tempered.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "em/inference.h"
#include "simd/ranking_kernels.h"

namespace transartm::recommend {
namespace {

constexpr size_t kSegmentEdges = 2048;
constexpr size_t kInnerPasses = 6;
// Added to every probability, so that no topic is ever ruled out for a vertex or a container.
constexpr float kFloor = 1e-10f;
// Edges between two merges into the counters. One thread merges while their rows are in its cache.
constexpr size_t kWindowEdgesPerThread = 8192;
constexpr size_t kLoneWindowEdges = 64;
constexpr size_t kTaskContainers = 8;
constexpr size_t kTaskRows = 1024;
// A context that containers stick to, such as a store, is tempered further, or the topics would
// become the stores.
constexpr float kLastingContextPower = 0.25f;
// An item with this weight takes half of its topics from its parent.
constexpr float kParentWeight = 3;

size_t NumTasks(size_t count, size_t per_task) { return (count + per_task - 1) / per_task; }

template <typename Visit>
void ForEachRow(size_t rows, ProcessorPool& pool, Visit visit) {
  pool.Run(NumTasks(rows, kTaskRows), [&](size_t task, size_t) {
    for (size_t row = task * kTaskRows; row < std::min(rows, (task + 1) * kTaskRows); ++row) {
      visit(row);
    }
  });
}

}  // namespace

void Start::GetPhi(size_t row, float* phi) const {
  std::fill_n(phi, raised.stride(), 0.f);
  if (row >= raised.rows()) return;
  std::fill_n(phi, raised.columns(), 1.f);
  simd::ActiveKernels().ranking.raise(raised.data(row), phi, kFloor * kFloor, 1 / power,
                                      raised.stride(), phi);
}

std::vector<uint32_t> KnownRows(const Catalog& catalog, size_t known) {
  std::vector<uint32_t> rows(catalog.num_rows(), simd::kUnknownRow);
  std::iota(rows.data(), rows.data() + known, 0);
  return rows;
}

ThetaSolver::ThetaSolver(size_t topics, std::span<const uint32_t> row_of, ProcessorPool& pool)
    : pool_(pool),
      rows_(kNumRows, topics),
      phi_{nullptr, row_of.data(), rows_.data(kOnes), rows_.stride(), topics},
      segment_rows_(kSegmentEdges + simd::kSegmentPadding),
      shifts_(segment_rows_.size()),
      segment_weights_(segment_rows_.size()),
      log_p_(segment_rows_.size()),
      ratios_(segment_rows_.size()),
      segment_{0, segment_rows_.data(), shifts_.data(), segment_weights_.data()} {
  std::ranges::fill(rows_[kOnes], 1.f);
}

void ThetaSolver::Open(const Start& start, const Batch& edges, size_t container,
                       const float* weights) {
  const size_t first = edges.container_offsets[container];
  edges_ = EdgesOf(edges, first, edges.container_offsets[container + 1] - first);
  phi_.values = start.raised.data();
  power_ = start.power;
  weights_ = weights;
  gathered_ = false;
  const size_t room = std::min(edges_.count, kSegmentEdges);
  if (edges.vertices.size() == edges.num_edges()) {
    edges_.offsets = nullptr;
  } else if (products_.rows() < room) {
    products_ = Matrix(room + room / 2, phi_.topics);
  }
}

void ThetaSolver::ForEachSegment(const std::function<void(const simd::Segment&, size_t)>& visit) {
  for (size_t at = 0; at < edges_.count; at += kSegmentEdges) {
    if (at > 0) pool_.CheckStop();
    if (!gathered_) {
      simd::Edges part = edges_;
      part.first += at;
      part.count = std::min(kSegmentEdges, edges_.count - at);
      kernels_.edge.gather(phi_, part, products_.data(), rows_.data(kScratch), segment_);
      std::copy_n(weights_ + at, part.count, segment_weights_.data());
      gathered_ = part.count == edges_.count;
    }
    visit(segment_, at);
  }
}

void ThetaSolver::Update(float* raised_theta) {
  float* counts = rows_.data(kCounts);
  std::ranges::fill(rows_[kCounts], kFloor);
  ForEachSegment([&](const simd::Segment& segment, size_t) {
    simd::Lookahead nothing{};
    kernels_.edge.count_topics(segment, raised_theta, phi_.topics, nothing,
                               rows_.data(kPartialCounts));
    kernels_.matrix.add_scaled(counts, phi_.ones, rows_.data(kPartialCounts), 1, phi_.stride,
                               counts);
  });
  kernels_.edge.update_theta(counts, rows_.data(kZeros), phi_.topics, rows_.data(kTheta));
  kernels_.ranking.raise(theta(), phi_.ones, kFloor, power_, phi_.stride, raised_theta);
}

void ThetaSolver::Infer(float* raised_theta) {
  std::copy_n(phi_.ones, phi_.stride, raised_theta);
  for (size_t pass = 0; pass < kInnerPasses; ++pass) Update(raised_theta);
}

void ThetaSolver::Evaluate(const float* raised_theta, float* ratios, int32_t* shifts) {
  ForEachSegment([&](const simd::Segment& segment, size_t at) {
    kernels_.edge.evaluate(segment, raised_theta, phi_.topics, log_p_.data(), ratios_.data());
    std::copy_n(ratios_.data(), segment.count, ratios + at);
    std::copy_n(segment.shifts, segment.count, shifts + at);
  });
}

TemperedEm::TemperedEm(const Catalog& catalog, const Histories& histories, size_t topics,
                       ProcessorPool& pool, std::function<void()> on_pass)
    : catalog_(catalog),
      edges_(histories.edges),
      pool_(pool),
      on_pass_(std::move(on_pass)),
      row_of_(KnownRows(catalog, catalog.num_rows())),
      raised_theta_(histories.size(), topics),
      counts_(catalog.num_rows(), topics),
      scratch_(2 * pool.size(), topics),
      ratios_(edges_.num_edges()),
      shifts_(edges_.num_edges()) {
  solvers_.reserve(pool.size());
  while (solvers_.size() < pool.size()) solvers_.emplace_back(topics, row_of_, pool);
  if (catalog.parents.empty()) return;
  std::vector<float> weights(catalog.num_rows());
  for (size_t x = 0; x < edges_.num_edges(); ++x) {
    for (const uint32_t row : edges_.edge(x)) weights[row] += edges_.weights[x];
  }
  children_ = Rows<Weighted>::Grouped(catalog.parents[0].size, [&](auto add) {
    for (size_t item = 0; item < catalog.num_items(); ++item) {
      const uint32_t row = catalog.item_rows[item];
      if (weights[row] > 0) add(catalog.parents[0].of_item[item], Weighted{row, weights[row]});
    }
  });
}

Start TemperedEm::Fresh(float power, uint64_t seed, size_t passes) {
  Start start{power, Matrix(counts_.rows(), counts_.columns())};
  ForEachRow(start.raised.rows(), pool_,
             [&](size_t row) { std::ranges::fill(start.raised[row], 1.f); });
  // Each container starts in a few topics, which gives the first Phi real differences.
  ForEachRow(raised_theta_.rows(), pool_, [&](size_t d) {
    for (size_t t = 0; t < raised_theta_.columns(); ++t) {
      const float draw = UnitFloat(Combine(Combine(seed, d), t));
      raised_theta_[d][t] = std::pow(draw, -1.5f);
    }
  });
  for (size_t pass = 0; pass < passes; ++pass) Pass(start, power, false);
  return start;
}

Start TemperedEm::Continued(Start start, float power, size_t passes) {
  for (size_t pass = 0; pass < passes; ++pass) Pass(start, power, pass == 0);
  return start;
}

void TemperedEm::Pass(Start& start, float power, bool infer) {
  const size_t most = pool_.size() == 1 ? kLoneWindowEdges : kWindowEdgesPerThread * pool_.size();
  const std::vector<uint32_t>& offsets = edges_.container_offsets;
  for (size_t first = 0, last = 0; first < raised_theta_.rows(); first = last) {
    while (last < raised_theta_.rows() && offsets[last] - offsets[first] < most) ++last;
    Count(start, first, last, infer);
  }
  ShareWithinParents();
  start.power = power;
  Normalise(start);
  on_pass_();
}

void TemperedEm::Count(const Start& start, size_t first, size_t last, bool infer) {
  const std::vector<uint32_t>& offsets = edges_.container_offsets;
  pool_.Run(NumTasks(last - first, kTaskContainers), [&](size_t task, size_t worker) {
    ThetaSolver& solver = solvers_[worker];
    const size_t begin = first + task * kTaskContainers;
    for (size_t d = begin; d < std::min(last, begin + kTaskContainers); ++d) {
      float* theta = raised_theta_.data(d);
      solver.Open(start, edges_, d, edges_.weights.data() + offsets[d]);
      infer ? solver.Infer(theta) : solver.Update(theta);
      solver.Evaluate(theta, ratios_.data() + offsets[d], shifts_.data() + offsets[d]);
    }
  });
  // Threads divide the topics, so that every counter receives its terms in input order.
  simd::PhiRows phi = solvers_[0].phi();
  phi.values = start.raised.data();
  const auto scatter = simd::ActiveKernels().edge.scatter;
  const size_t runs = phi.stride / Matrix::kRowMultiple, slices = std::min(runs, pool_.size());
  pool_.Run(slices, [&](size_t s, size_t) {
    const simd::CounterSlice slice{counts_.data(), runs * s / slices * Matrix::kRowMultiple,
                                   runs * (s + 1) / slices * Matrix::kRowMultiple, slices > 1};
    for (size_t d = first; d < last; ++d) {
      scatter(phi, EdgesOf(edges_, offsets[d], offsets[d + 1] - offsets[d]), raised_theta_.data(d),
              ratios_.data() + offsets[d], shifts_.data() + offsets[d], scratch_.data(2 * s),
              slice);
    }
  });
}

// Nested vertices: n_vt moves toward n_at p(v|a), the more the rarer the item v of the parent a.
void TemperedEm::ShareWithinParents() {
  const size_t topics = counts_.columns();
  ForEachRow(children_.size(), pool_, [&](size_t parent) {
    if (children_[parent].size() < 2) return;
    std::vector<float> sums(topics);
    float total = 0;
    for (const auto& [row, weight] : children_[parent]) {
      const float* counts = counts_.data(row);
      for (size_t t = 0; t < topics; ++t) sums[t] += counts[t];
      total += weight;
    }
    for (const auto& [row, weight] : children_[parent]) {
      const float own = weight / (weight + kParentWeight), shared = (1 - own) * weight / total;
      float* counts = counts_.data(row);
      for (size_t t = 0; t < topics; ++t) counts[t] = own * counts[t] + shared * sums[t];
    }
  });
}

// The M-step, which also clears the counters.
void TemperedEm::Normalise(Start& start) {
  const simd::Kernels& kernels = simd::ActiveKernels();
  const std::vector<BlockId>& blocks = catalog_.row_blocks;
  const size_t stride = counts_.stride();
  Matrix scales(catalog_.ledger.vertices.blocks().size(), counts_.columns());
  std::vector<double> totals(scales.rows() * stride);
  for (size_t first = 0, last = 0; first < blocks.size(); first = last) {
    pool_.CheckStop();
    while (last < std::min(blocks.size(), first + kTaskRows) && blocks[last] == blocks[first])
      ++last;
    kernels.matrix.add_column_sums(counts_.data(first), last - first, stride,
                                   &totals[blocks[first] * stride]);
  }
  for (size_t b = 0; b < scales.rows(); ++b) {
    for (size_t t = 0; t < scales.columns(); ++t) {
      scales[b][t] = static_cast<float>(1 / (totals[b * stride + t] + kFloor));
    }
  }
  std::vector<float> powers;
  for (const auto& [type, modality] : catalog_.ledger.vertices.blocks()) {
    const RecommenderSettings& settings = catalog_.settings;
    const bool is_lasting_context = settings.validation != ValidationSplit::kContexts &&
                                    type == settings.transaction_type &&
                                    modality != settings.target;
    powers.push_back(is_lasting_context ? kLastingContextPower : 1);
  }
  ForEachRow(blocks.size(), pool_, [&](size_t row) {
    kernels.ranking.raise(counts_.data(row), scales.data(blocks[row]), kFloor,
                          start.power * powers[blocks[row]], stride, start.raised.data(row));
    std::ranges::fill(counts_[row], 0.f);
  });
}

}  // namespace transartm::recommend
