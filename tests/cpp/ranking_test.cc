#include "transartm/ranking.h"

#include <gtest/gtest.h>

#include <cmath>

#include "transartm/error.h"

namespace transartm {
namespace {

using Items = std::vector<uint32_t>;
using enum RankingMetric;

TEST(RankingMeter, FollowsTheFormulas) {
  RankingMeter meter({10, 2});
  meter.Add(Items{5, 7, 7, 9}, Items{9, 7, 1, 9});
  EXPECT_DOUBLE_EQ(meter.Mean(kPrecision, 2).mean, 1. / 2);
  EXPECT_DOUBLE_EQ(meter.Mean(kPrecision, 10).mean, 2. / 10);
  EXPECT_DOUBLE_EQ(meter.Mean(kRecall, 10).mean, 2. / 3);
  EXPECT_DOUBLE_EQ(meter.Mean(kF, 2).mean, 2 / (2. + 3.));
  const double second = 1 / std::log2(3);
  EXPECT_DOUBLE_EQ(meter.Mean(kNdcg, 2).mean, second / (1 + second));
  EXPECT_DOUBLE_EQ(meter.Mean(kNdcg, 10).mean, (second + 1 / std::log2(5)) / (1.5 + second));
}

TEST(RankingMeter, AveragesOverQueries) {
  RankingMeter meter({1});
  meter.Add(Items{1}, Items{1});
  meter.Add(Items{}, Items{1});
  EXPECT_DOUBLE_EQ(meter.Mean(kNdcg, 1).mean, 0.5);
  EXPECT_DOUBLE_EQ(meter.Mean(kNdcg, 1).standard_error, 0.5);
}

TEST(RankingMeter, RefusesWhatIsUndefined) {
  EXPECT_THROW(RankingMeter({0}), InvalidArgument);
  RankingMeter meter({1});
  EXPECT_THROW(meter.Add(Items{1}, Items{}), InvalidArgument);
  EXPECT_THROW(meter.Mean(kRecall, 2), InvalidArgument);
}

}  // namespace
}  // namespace transartm
