#include <gtest/gtest.h>

#include <numeric>

#include "transartm/bigartm/master.h"
#include "transartm/bigartm/matrix_steps.h"
#include "transartm/error.h"

namespace transartm::bigartm {
namespace {

// 15 documents for each letter.
Corpus Open(const std::string& folder, std::string_view letters) {
  std::vector<BatchFile> files;
  for (const char letter : letters) {
    files.push_back(
        {TESTS_FOLDER "/reference/bigartm/files/" + folder + "/aaaaa" + letter + ".batch"});
  }
  return OpenBatches(files, 1 << 30);
}

Master Started(const Corpus& data, std::vector<std::string> topics) {
  Master master;
  master.matrices["pwt"] = InitialPhi(TokenDictionary::Gather(data.collection), topics, {}, 1, 2);
  return master;
}

Part Named(const std::string& kind, const std::map<std::string, double>& numbers = {}) {
  Part part{{kind}};
  part.spec.parameters.Set("name", kind);
  for (const auto& [name, number] : numbers) part.spec.parameters.Set(name, number);
  return part;
}

Settings WithEveryScore() {
  Settings settings{
      .num_threads = 2, .num_document_passes = 3, .cache_theta = true, .reuse_theta = true};
  for (const char* kind :
       {"Perplexity", "SparsityPhi", "SparsityTheta", "TopTokens", "TopicKernel", "TopicMassPhi",
        "BackgroundTokensRatio", "ThetaSnippet", "ItemsProcessed"}) {
    settings.scores.push_back(Named(kind, {{"num_tokens", 3}, {"num_items", 2}}));
  }
  return settings;
}

double Value(const ScoreValues& scores, const std::string& name) {
  return scores.at(name).Number("value", -1);
}

void ExpectShares(const DocumentTable& table, size_t rows) {
  ASSERT_EQ(table.values.rows(), rows);
  EXPECT_EQ(table.ids.size(), rows);
  for (size_t d = 0; d < rows; ++d) {
    EXPECT_NEAR(std::accumulate(table.values[d].begin(), table.values[d].end(), 0.0), 1, 1e-4);
  }
}

TEST(BigArtmMasterTest, FitsAndAppliesTextsAndTransactions) {
  for (const char* folder : {"train_batches", "tx_train_batches"}) {
    const Corpus data = Open(folder, "abcd");
    const Settings settings = WithEveryScore();
    Master master = Started(data, {"a", "b", "c"});
    master.FitOnline(data, settings, {.asynchronous = true});
    master.FitOffline(data, settings, {.num_collection_passes = 3});
    ASSERT_EQ(master.score_history.size(), 7u);
    EXPECT_LT(Value(master.score_history[6], "Perplexity"),
              Value(master.score_history[4], "Perplexity"));
    EXPECT_EQ(Value(master.Scores(settings), "ItemsProcessed"), 60);
    ExpectShares(Joined(master.Process(data, settings, "counts", true)), 60);
    ExpectShares(master.TransactionTopics(data, settings), data.collection.num_edges());
    ExpectShares(master.Predict(data, settings, data.collection.vocabulary().Modalities().back()),
                 60);
    EXPECT_EQ(master.ToMasterModel(settings).state()->phi, master.matrix("pwt").values);
  }
}

TEST(BigArtmMasterTest, ChildExplainsItsParent) {
  const Corpus data = Open("train_batches", "ab");
  Settings settings = WithEveryScore();
  Master parent = Started(data, {"a", "b"}), child = Started(data, {"c", "d", "e"});
  parent.FitOffline(data, settings, {.num_collection_passes = 2});
  settings.parent = parent.matrix("nwt");
  settings.regularizers = {Named("hierarchy_sparsing")};
  child.FitOffline(data, settings, {.num_collection_passes = 2});
  ExpectShares(child.Psi(settings), 2);
  EXPECT_THROW(child.FitOnline(data, settings, {}), InvalidArgument);
}

TEST(BigArtmMasterTest, ThetaGathersTheBatchesOfAllFits) {
  Settings settings{.theta_name = "theta", .num_threads = 2};
  Master master = Started(Open("train_batches", "abc"), {"a", "b"});
  for (const char* letters : {"ab", "bc"})
    master.FitOnline(Open("train_batches", letters), settings, {});
  ExpectShares(Joined(master.theta_cache), 45);
  EXPECT_EQ(master.matrix("theta").values->rows(), 45u);
  settings.theta_name = "pwt";
  EXPECT_THROW(master.FitOnline(Open("train_batches", "a"), settings, {}), InvalidArgument);
}

}  // namespace
}  // namespace transartm::bigartm
