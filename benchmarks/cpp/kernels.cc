// The kernels alone, and the C++ calls that are too short to time from Python.
// Set TRANSARTM_ISA to time another instruction set.

#include "simd/kernels.h"

#include <benchmark/benchmark.h>

#include <numeric>
#include <random>

#include "transartm/transartm.h"

namespace transartm {
namespace {

constexpr size_t kVocabulary = 30'000;
constexpr size_t kEdges = 100;

// One container of 100 edges over a random Phi. Arguments: topics, and vertices in an edge.
class Container {
 public:
  explicit Container(const benchmark::State& state)
      : topics(state.range(0)), phi(kVocabulary, topics), counters(kVocabulary, topics) {
    std::mt19937 random(0);
    const auto length = static_cast<uint32_t>(state.range(1));
    for (size_t row = 0; row < kVocabulary; ++row) {
      for (float& value : phi[row]) value = std::uniform_real_distribution(1e-6f, 1e-4f)(random);
    }
    std::iota(row_of.begin(), row_of.end(), 0);
    for (uint32_t x = 0; x <= kEdges; ++x) offsets.push_back(x * length);
    while (vertices.size() < offsets.back()) vertices.push_back(random() % kVocabulary);
    edges = {vertices.data(), length == 1 ? nullptr : offsets.data(), vertices.size(), 0, kEdges};
    std::fill_n(ones.data(), topics, 1.f);
    std::fill_n(theta.data(), topics, 1.f / static_cast<float>(topics));
    Gather();
    kernels.evaluate(segment, theta.data(), topics, log_p.data(), ratios.data());
  }

  void Gather() { kernels.gather(phi_rows, edges, products.data(), scratch.data(), segment); }

  static constexpr size_t kRoom = kEdges + simd::kSegmentPadding;
  const simd::EdgeKernels& kernels = simd::ActiveKernels().edge;
  size_t topics;
  Matrix phi, counters, ones{1, topics}, theta{1, topics}, scratch{2, topics},
      products{kEdges, topics};
  std::vector<uint32_t> row_of = std::vector<uint32_t>(kVocabulary), offsets, vertices;
  std::vector<const float*> rows{kRoom};
  std::vector<int32_t> shifts = std::vector<int32_t>(kRoom);
  std::vector<float> weights = std::vector<float>(kRoom, 1), log_p = weights, ratios = weights;
  simd::PhiRows phi_rows{phi.data(), row_of.data(), ones.data(), phi.stride(), topics};
  simd::Segment segment{0, rows.data(), shifts.data(), weights.data()};
  simd::Edges edges;
};

template <typename Step>
void TimeEdges(benchmark::State& state, Step step) {
  Container container(state);
  for (auto _ : state) {
    step(container);
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * kEdges);
  state.SetLabel(simd::ActiveKernels().name);
}

void Gather(benchmark::State& state) {
  TimeEdges(state, [](Container& c) { c.Gather(); });
}

void CountTopics(benchmark::State& state) {
  TimeEdges(state, [](Container& c) {
    simd::Lookahead nothing{};
    c.kernels.count_topics(c.segment, c.theta.data(), c.topics, nothing, c.scratch.data());
  });
}

void Scatter(benchmark::State& state) {
  TimeEdges(state, [](Container& c) {
    c.kernels.scatter(c.phi_rows, c.edges, c.theta.data(), c.ratios.data(), c.shifts.data(),
                      c.scratch.data(), {c.counters.data(), 0, c.counters.stride()});
  });
}

// From a list of 100 words to theta, with other words each time.
void TransformOneContainer(benchmark::State& state) {
  std::mt19937 random(0);
  const auto document = [&](size_t length, auto next_word) {
    CollectionBuilder builder;
    builder.BeginContainer("document");
    for (size_t i = 0; i < length; ++i) builder.AddWord(std::to_string(next_word(i)));
    return builder.Finish();
  };
  MasterModel model({.num_topics = static_cast<size_t>(state.range(0))});
  model.Initialize(document(kVocabulary, [](size_t i) { return i; }));
  for (auto _ : state) {
    const Collection data = document(kEdges, [&](size_t) { return random() % kVocabulary; });
    benchmark::DoNotOptimize(model.Transform(data));
  }
}

const std::vector<int64_t> kTopics = {17, 50, 131, 200, 2000};
BENCHMARK(Gather)->ArgsProduct({kTopics, {1, 3, 30}});
BENCHMARK(CountTopics)->ArgsProduct({kTopics, {1}});
BENCHMARK(Scatter)->ArgsProduct({kTopics, {1, 3, 30}});
BENCHMARK(TransformOneContainer)->Arg(200)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace transartm
