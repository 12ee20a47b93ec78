#include <gtest/gtest.h>

#include "transartm/transartm.h"

namespace transartm {
namespace {

// Household h has two thirds of the products of the group h % 3, which starts their names.
Collection Shoppers() {
  CollectionBuilder builder;
  for (int h = 0; h < 120; ++h) {
    builder.BeginContainer(std::to_string(h));
    for (int i = 0; i < 18; ++i) {
      if ((i + h / 3) % 3 == 0) continue;
      builder.AddTransaction("buy", {{"product", std::to_string(h % 3) + "-" + std::to_string(i)},
                                     {"store", std::to_string(h % 2)}});
    }
  }
  return builder.Finish();
}

const std::vector<std::string> kAsked = {"0", "1", "2"};

TEST(Recommender, RecommendsTheRestOfTheGroupAlsoAfterLoading) {
  Recommender recommender({.target = "product"});
  EXPECT_THROW(recommender.Recommend(kAsked), NotFitted);
  recommender.Fit(Shoppers());
  EXPECT_EQ(recommender.settings().contexts, std::vector<std::string>{"store"});
  const RecommendOptions options{.n = 6, .given = {{"store", {"1"}}}, .explain = 2};
  const Recommendations top = recommender.Recommend(kAsked, options);
  ASSERT_EQ(top.offsets, (std::vector<size_t>{0, 6, 12, 18}));
  for (size_t i = 0; i < top.items.size(); ++i) {
    EXPECT_EQ(top.names[top.items[i]][0], kAsked[i / 6][0]);
    EXPECT_EQ(top.names[top.history[i].at(0).id][0], kAsked[i / 6][0]);
  }
  const std::string bytes = recommender.ToBytes();
  EXPECT_EQ(Recommender::FromBytes(bytes).Recommend(kAsked, options).scores, top.scores);
  EXPECT_EQ(Recommender::FromBytes(bytes).ToBytes(), bytes);
  EXPECT_THROW(Recommender::FromBytes(bytes.substr(0, bytes.size() / 2)), FormatError);
}

TEST(Recommender, AFitThatIsStoppedChangesNothing) {
  Recommender recommender({.target = "product"});
  const Monitor stopping{.on_progress = [](const Progress& progress) {
    if (progress.done == 30) throw Cancelled();
  }};
  EXPECT_THROW(recommender.Fit(Shoppers(), stopping), Cancelled);
  EXPECT_FALSE(recommender.fitted());
  recommender.Fit(Shoppers());
  const std::string before = recommender.ToBytes();
  EXPECT_THROW(recommender.Fit(Shoppers(), stopping), Cancelled);
  EXPECT_EQ(recommender.ToBytes(), before);
}

}  // namespace
}  // namespace transartm
