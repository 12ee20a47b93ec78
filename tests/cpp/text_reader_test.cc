#include <gtest/gtest.h>

#include "transartm/collection_tools.h"
#include "transartm/dictionary_file.h"
#include "transartm/error.h"
#include "transartm/texts.h"

namespace transartm {
namespace {

Collection Read(const std::vector<std::string>& texts, TextOptions options = {}) {
  Documents documents;
  Documents::Field& field = documents.fields.emplace_back();
  for (const std::string& text : texts) {
    documents.ids.push_back("d");
    field.items.push_back(text);
  }
  TextReader reader(std::move(options), {.keep_order = true});
  reader.Add(documents);
  return reader.Finish();
}

TEST(TextReader, CountsWordsBeyondAscii) {
  const Dictionary dictionary = Dictionary::Gather(Read({"Café, café!", "the кот"}));
  EXPECT_EQ(dictionary.size(), 3);
  EXPECT_EQ(dictionary.entries().tf[dictionary.Find("word", "café").value()], 2);
  EXPECT_TRUE(dictionary.Find("word", "кот"));
}

TEST(TextReader, RefusesBadDocuments) {
  EXPECT_THROW(Read({"caf\xe9"}), InvalidArgument);
  Documents documents;
  documents.ids.push_back("d");
  documents.fields.emplace_back().offsets = {0, 1};
  EXPECT_THROW(TextReader().Add(documents), InvalidArgument);
}

TEST(TextReader, GivesTheSameOnAnyNumberOfThreads) {
  std::vector<std::string> texts(40);
  for (size_t i = 0; i < 40'000; ++i) texts[i % 40] += "w" + std::to_string(i * i % 977) + " ";
  EXPECT_EQ(*Read(texts, {.num_threads = 1}).LoadBatch(0),
            *Read(texts, {.num_threads = 3}).LoadBatch(0));
}

TEST(Dictionary, PairsSurviveEncoding) {
  const Collection data = Read({"a b a c", "c a"});
  const Dictionary counted = Dictionary::Gather(data).WithCooccurrences(data, {.window = 1});
  EXPECT_EQ(counted.cooccurrences().tf, (std::vector<float>{2, 2}));
  EXPECT_EQ(counted.cooccurrences().df, (std::vector<uint32_t>{1, 2}));
  EXPECT_EQ(DecodeDictionary(EncodeDictionary(counted)).cooccurrences(), counted.cooccurrences());
}

TEST(Dictionary, RefusesPairsOfUnknownVertices) {
  const Dictionary dictionary = Dictionary::Gather(Read({"a b"}));
  EXPECT_THROW(Dictionary(dictionary.entries(), {{0}, {2}, {1}, {1}, {0}, {0}}), InvalidArgument);
}

TEST(CollectionTools, SplitPartsAddUp) {
  const Collection data = Read({"a b c", "c d"});
  const auto [kept, held_out] = Split(data, {.by = SplitBy::kLast, .last = 1});
  EXPECT_EQ(Summarize(kept).lengths, (std::vector<double>{2, 1}));
  const Collection joined = Concatenate(std::vector{kept, held_out});
  EXPECT_EQ(Dictionary::Gather(joined).entries().tf, Dictionary::Gather(data).entries().tf);
}

}  // namespace
}  // namespace transartm
