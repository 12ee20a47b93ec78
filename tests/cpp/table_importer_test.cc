#include "transartm/table_importer.h"

#include <gtest/gtest.h>

#include "transartm/counts.h"
#include "transartm/error.h"

namespace transartm {
namespace {

using Codes = std::vector<int32_t>;

const TableLayout kLayout{{{"item", {"unused", "tea", "jam"}}, {"shop", {"north"}}},
                          {{"buy", {0, 1}}}};
const std::vector<std::string> kIds{"a", "b"};

TEST(TableImporter, GathersEachContainersRows) {
  CollectionBuilder builder;
  const Codes containers{1, 0, 1, -1}, items{1, 2, 1, 0}, shops{0, -1, 0, 0};
  const TableRows rows{containers, {items, shops}, {}, {}, {}};
  TableImporter({kLayout}, builder).AddContainers(kIds, {&rows, 1});
  const Collection data = builder.Finish();
  const auto batch = data.LoadBatch(0);
  EXPECT_EQ(data.vocabulary().size(), 3u);
  EXPECT_EQ(batch->weights, (std::vector<float>{1, 2}));
  EXPECT_EQ(batch->edge_offsets, (std::vector<uint32_t>{0, 1, 3}));
  EXPECT_EQ(data.vocabulary().name(batch->edge(0)[0]), "jam");
}

TEST(TableImporter, RefusesPositionsOutOfRange) {
  const Codes zero{0}, three{3}, two_rows{0, 0};
  for (const TableRows& rows :
       {TableRows{three, {zero, zero}, {}, {}, {}}, TableRows{zero, {three, zero}, {}, {}, {}},
        TableRows{zero, {zero}, {}, {}, {}}, TableRows{zero, {zero, two_rows}, {}, {}, {}},
        TableRows{zero, {zero, zero}, {}, three, {}},
        TableRows{zero, {zero, zero}, {}, {}, two_rows}}) {
    CollectionBuilder builder;
    TableImporter importer({kLayout}, builder);
    EXPECT_THROW(importer.AddContainers(kIds, {&rows, 1}), InvalidArgument);
  }
}

TEST(Counts, RefusesMalformedRows) {
  const std::vector<double> counts{1, 1};
  const auto add = [&](const std::vector<int64_t>& offsets, const Codes& columns) {
    CollectionBuilder builder;
    builder.vocabulary() = WordVocabulary(kIds);
    AddCounts({offsets, columns, counts}, {}, builder);
    return builder.Finish().num_edges();
  };
  EXPECT_EQ(add({0, 2}, {0, 1}), 2u);
  EXPECT_THROW(add({0, 3}, {0, 1}), InvalidArgument);
  EXPECT_THROW(add({0, 2, 1}, {0, 1}), InvalidArgument);
  EXPECT_THROW(add({0, 2}, {0, 2}), InvalidArgument);
  EXPECT_THROW(add({0, 2}, {0, -1}), InvalidArgument);
}

}  // namespace
}  // namespace transartm
