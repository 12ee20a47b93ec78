#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <thread>

#include "random_data.h"
#include "transartm/transartm.h"

namespace transartm {
namespace {

std::vector<float> Values(const Matrix& matrix) {
  return {matrix.data(), matrix.data(matrix.rows())};
}

// Counters of plain EM with one inner pass, straight from the equations, in logarithms.
std::vector<double> ExpectedCounters(const ModelState& model, const Collection& data) {
  const size_t topics = model.num_topics();
  std::vector<double> counters(model.phi->rows() * topics);
  const auto row_of = [&](VertexId vertex) {
    const Block& block = data.vocabulary().blocks()[data.vocabulary().block_of(vertex)];
    return *model.layout->vocabulary->Find(*model.layout->BlockFor(block),
                                           data.vocabulary().name(vertex));
  };
  const auto posterior = [&](std::span<const VertexId> edge, std::vector<double> theta) {
    for (double& share : theta) share = std::log(share);
    for (const VertexId vertex : edge) {
      const std::span<const float> phi = (*model.phi)[row_of(vertex)];
      for (size_t t = 0; t < topics; ++t) theta[t] += std::log(phi[t]);
    }
    const double largest = *std::max_element(theta.begin(), theta.end());
    double total = 0;
    for (double& share : theta) total += share = std::exp(share - largest);
    for (double& share : theta) share /= total;
    return theta;
  };
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const auto batch = data.LoadBatch(index);
    for (size_t d = 0; d < batch->num_containers(); ++d) {
      std::vector<double> theta(topics);
      for (size_t x = batch->container_offsets[d]; x < batch->container_offsets[d + 1]; ++x) {
        const std::vector<double> p = posterior(batch->edge(x), std::vector<double>(topics, 1));
        for (size_t t = 0; t < topics; ++t) theta[t] += batch->weights[x] * p[t];
      }
      for (size_t x = batch->container_offsets[d]; x < batch->container_offsets[d + 1]; ++x) {
        const std::vector<double> p = posterior(batch->edge(x), theta);
        for (const VertexId vertex : batch->edge(x)) {
          double* row = &counters[row_of(vertex) * topics];
          for (size_t t = 0; t < topics; ++t) row[t] += batch->weights[x] * p[t];
        }
      }
    }
  }
  return counters;
}

class KernelsTest : public testing::TestWithParam<std::string> {
  void SetUp() override { Choose(GetParam().c_str()); }
  void TearDown() override { Choose(""); }

  static void Choose(const char* instruction_set) {
#ifdef _WIN32
    _putenv_s("TRANSARTM_ISA", instruction_set);
#else
    setenv("TRANSARTM_ISA", instruction_set, 1);
#endif
  }
};

TEST_P(KernelsTest, ProcessBatchFollowsTheEquations) {
  const Collection data = RandomHypergraph(1, 20);
  for (const size_t topics : {1, 7, 20, 50, 70}) {
    MasterModel model({.num_topics = topics, .num_document_passes = 1});
    model.Initialize(data);
    const Matrix counters = model.ProcessBatch(data);
    const std::vector<double> expected = ExpectedCounters(*model.state(), data);
    for (size_t i = 0; i < expected.size(); ++i) {
      ASSERT_NEAR(counters[i / topics][i % topics], expected[i], 1e-4 * (1 + expected[i]));
    }
  }
}

TEST_P(KernelsTest, FitFindsThePlantedGroupsOfContainers) {
  const Collection data = RandomHypergraph(2, 200);
  MasterModel one({.num_topics = 1}), four({.num_topics = 4});
  one.Fit(data, {.max_passes = 26});
  four.Fit(data, {.max_passes = 26});
  EXPECT_LT(std::log(four.Perplexity(data, true)), 0.9 * std::log(one.Perplexity(data, true)));
}

INSTANTIATE_TEST_SUITE_P(InstructionSets, KernelsTest, testing::ValuesIn(InstructionSets()),
                         [](const auto& info) { return info.param; });

TEST(MasterModel, GivesTheSameBitsOnAnyNumberOfThreads) {
  const Collection data = RandomHypergraph(3, 300, 12'000);
  const auto phi = [&](size_t threads) {
    MasterModel model(
        {.num_topics = 40,
         .num_threads = threads,
         .regularizers = {std::make_shared<Decorrelate>(RegularizerOptions{.strength = {0.01}})},
         .num_document_passes = 2});
    model.Fit(data, {.max_passes = 24});
    model.FitOffline(data, {.num_collection_passes = 1});
    model.FitOnline(data, {.asynchronous = true});
    return Values(*model.state()->phi);
  };
  EXPECT_TRUE(phi(1) == phi(4));
}

TEST(MasterModel, ServesOtherThreadsWhileItIsFitted) {
  const Collection data = RandomHypergraph(4, 200);
  MasterModel model({.num_topics = 5, .num_threads = 2});
  model.Initialize(data);
  std::thread reader([&] {
    for (int i = 0; i < 10; ++i) EXPECT_GT(model.Perplexity(data), 1);
  });
  const Monitor monitor{.on_progress = [&](const Progress&) {
    EXPECT_THROW(model.Initialize(data), Error);  // one writer at a time
  }};
  model.FitOffline(data, {.num_collection_passes = 10}, monitor);
  reader.join();
  EXPECT_EQ(model.history().size(), 10u);
}

TEST(MasterModel, KeepsTheLastWholeUpdateWhenCancelled) {
  const Collection data = RandomHypergraph(5, 200);
  for (const bool asynchronous : {false, true}) {
    MasterModel model({.num_topics = 5, .num_threads = 3});
    const Monitor monitor{.on_progress = [](const Progress& progress) {
      if (progress.done == 2) throw Cancelled();
    }};
    EXPECT_THROW(model.FitOnline(data, {.asynchronous = asynchronous}, monitor), Cancelled);
    EXPECT_EQ(model.state()->num_updates, model.history().size());
    EXPECT_LE(model.history().size(), 1u);
  }
}

// Gives every edge wholly to topic 1.
class AllToOneTopic : public EdgeRegularizer {
 public:
  AllToOneTopic() : EdgeRegularizer("all_to_one_topic", {.tau = {1}}) {}

  Term Prepare(const BatchContext&, double) const override {
    return [](const ContainerState& state, EdgePosteriors posteriors) {
      for (size_t x = 0; x < posteriors.num_edges; ++x) {
        for (size_t t = 0; t < state.theta.size(); ++t) {
          posteriors.values[x * posteriors.stride + t] = t == 1;
        }
      }
    };
  }
};

TEST(MasterModel, AppliesARegularizerOfThePosteriorsToTransactions) {
  const Collection data = RandomHypergraph(6, 30);
  MasterModel model({.num_topics = 3, .regularizers = {std::make_shared<AllToOneTopic>()}});
  std::string warning;
  model.FitOffline(data, {.num_collection_passes = 1},
                   {.on_warning = [&](const std::string& text) { warning = text; }});
  EXPECT_EQ(model.state()->TopicSizes(), (std::vector<double>{0, 1, 0}));
  EXPECT_NE(warning.find("'topic_0', 'topic_2'"), std::string::npos);
}

}  // namespace
}  // namespace transartm
