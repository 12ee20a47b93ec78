#include "transartm/collection_builder.h"

#include <gtest/gtest.h>

#include <cmath>

#include "transartm/error.h"

namespace transartm {
namespace {

TEST(CollectionBuilder, AddsUpEqualTransactionsWithinAContainerOnly) {
  CollectionBuilder builder;
  for (const char* id : {"a", "b"}) {
    builder.BeginContainer(id);
    builder.AddWord("tea");
    builder.AddTransaction("buy", {{"product", "tea"}, {"store", "north"}}, 2);
    builder.AddTransaction("buy", {{"store", "north"}, {"product", "tea"}}, 3);
    builder.AddWord("tea");
  }
  const auto batch = builder.Finish().LoadBatch(0);
  EXPECT_EQ(batch->weights, (std::vector<float>{2, 5, 2, 5}));
  EXPECT_EQ(batch->edge_offsets, (std::vector<uint32_t>{0, 1, 3, 4, 6}));
  EXPECT_EQ(batch->container_offsets, (std::vector<uint32_t>{0, 2, 4}));
}

TEST(CollectionBuilder, MergesInAContainerThatOutgrowsTheHashTable) {
  CollectionBuilder builder;
  builder.BeginContainer("long");
  for (int i = 0; i < 20'000; ++i) {
    builder.AddTransaction("buy", {{"product", std::to_string(i % 10'000)}, {"store", "north"}});
  }
  EXPECT_EQ(builder.Finish().LoadBatch(0)->weights, std::vector<float>(10'000, 2));
}

TEST(CollectionBuilder, KeepsOrderOnRequest) {
  CollectionBuilder builder({.keep_order = true});
  builder.BeginContainer("a");
  for (const char* word : {"to", "be", "to"}) builder.AddWord(word);
  EXPECT_EQ(builder.Finish().LoadBatch(0)->vertices, (std::vector<VertexId>{0, 1, 0}));
}

TEST(CollectionBuilder, CutsBatchesBySizeAndCountsEmptyContainers) {
  CollectionBuilder builder({.batch_edges = 3});
  for (int d = 0; d < 4; ++d) {
    builder.BeginContainer(std::to_string(d));
    builder.AddWord("x");
    builder.AddWord("y");
  }
  builder.BeginContainer("empty");
  const Statistics statistics = builder.Finish().statistics();
  EXPECT_EQ(statistics.batches, (std::vector<BatchSize>{{2, 4}, {2, 4}, {1, 0}}));
  EXPECT_EQ(statistics.empty_containers, 1u);
  EXPECT_EQ(statistics.vertex_weights, (std::vector<double>{4, 4}));
}

TEST(CollectionBuilder, RefusesBadWeightsAndNames) {
  CollectionBuilder builder;
  EXPECT_THROW(builder.AddWord("early"), InvalidArgument);
  builder.BeginContainer("a");
  for (const double weight : {-1.0, std::nan(""), 3e38}) {
    EXPECT_THROW(builder.AddWord("x", weight), InvalidArgument);
  }
  EXPECT_THROW(builder.AddWord("\xea\xee\xf2"), InvalidArgument);
}

}  // namespace
}  // namespace transartm
