#include "transartm/overview.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "random_data.h"
#include "transartm/error.h"
#include "transartm/survey.h"

namespace transartm {
namespace {

class OverviewTest : public testing::TestWithParam<size_t> {
 protected:
  OverviewTest() { model_.FitOffline(data_, {.num_collection_passes = 3}); }

  const size_t topics_ = GetParam();
  const Collection data_ = RandomHypergraph(0, 40);
  MasterModel model_{{.num_topics = topics_, .num_threads = 2}};
};

INSTANTIATE_TEST_SUITE_P(Topics, OverviewTest, testing::Values(1, 2, 7));

TEST_P(OverviewTest, RankingAgreesWithTopVertices) {
  const BlockId block = MainBlock(*model_.state(), "word");
  const VertexRanking ranking(*model_.state(), block, 4);
  const VertexLists lists = ranking.Top(4, 1), expected = TopVertices(*model_.state(), block, 4);
  for (size_t t = 0; t < topics_; ++t) {
    EXPECT_TRUE(std::ranges::equal(lists[t], expected[t], {}, &RankedVertex::probability,
                                   &RankedVertex::probability));
  }
  EXPECT_GE(ranking.DistinctRelevance(), 0.25);
  EXPECT_THROW(VertexRanking(*model_.state(), 99, 4), InvalidArgument);
  EXPECT_THROW(TopicsOfVertices(*model_.state(), std::vector<VertexId>{1 << 30}, 1),
               InvalidArgument);
}

TEST_P(OverviewTest, DiscsFitTheSquareAndDoNotOverlap) {
  const std::vector<TopicMap::Disc> discs = MapTopics(*model_.state(), 0).discs;
  ASSERT_EQ(discs.size(), topics_);
  for (size_t t = 0; t < topics_; ++t) {
    const auto [x, y, radius] = discs[t];
    EXPECT_GT(radius, 0);
    EXPECT_LE(std::max(std::abs(x), std::abs(y)) + radius, 1 + 1e-9);
    for (size_t s = 0; s < t; ++s) {
      EXPECT_GE(std::hypot(x - discs[s].x, y - discs[s].y), radius + discs[s].radius - 1e-9);
    }
  }
}

TEST_P(OverviewTest, SurveyOfOtherDataGivesExamplesAndTrends) {
  const BlockId week = MainBlock(*model_.state(), "week");
  const Survey survey = SurveyContainers(model_, RandomHypergraph(1, 30), {.time_block = week});
  EXPECT_EQ(survey.containers.size(), 30u);
  EXPECT_GT(survey.evaluation.Total().UnknownShare(), 0);
  for (size_t t = 0; t < topics_; ++t) EXPECT_FALSE(survey.typical_containers[t].empty());
  const Trends trends = TopicTrends(*model_.state(), week, survey.interval_counts, 6);
  EXPECT_TRUE(!trends.intervals.empty() && trends.intervals.size() <= 6);
  for (size_t i = 0; i < trends.intervals.size(); ++i) {
    EXPECT_NEAR(std::accumulate(trends.shares[i].begin(), trends.shares[i].end(), 0.0), 1, 1e-5);
  }
}

TEST(SampleContainersTest, ShrinksOnlyWhatIsTooMuchWork) {
  const Collection data = RandomHypergraph(0, 400);
  EXPECT_EQ(SampleContainers(data, 10).num_containers(), 400u);
  const Collection sample = SampleContainers(data, 65'000);
  EXPECT_GT(sample.num_containers(), 20u);
  EXPECT_LT(sample.num_containers(), 300u);
}

}  // namespace
}  // namespace transartm
