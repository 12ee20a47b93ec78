#include <gtest/gtest.h>

#include <algorithm>

#include "io_testing.h"
#include "random_data.h"
#include "transartm/bigartm/batches.h"
#include "transartm/bigartm/matrix_steps.h"
#include "transartm/dictionary_file.h"
#include "transartm/error.h"

namespace transartm::bigartm {
namespace {

const std::filesystem::path kRealFiles = TESTS_FOLDER "/reference/bigartm/files";

Collection Documents() {
  return ReadVowpalWabbit(
      TextSource::FromString("text",
                             "a tea:2 cup |tag hot\nb ||buy |item tea |shop s || \nc cup car\n"),
      {.build = {.keep_order = true}, .bigartm = true});
}

TokenDictionary WithPairs() {
  return WithPairsFrom(TokenDictionary::Gather(Documents()),
                       TextSource::FromString("pairs", "tea cup:2 |tag hot:0.5\n"), true);
}

class BigArtmFilesTest : public FileTest {
 protected:
  // Reads each prefix of the content, and the content with each byte changed. Anything but a
  // Refusal escapes. Returns the number of prefixes that were accepted.
  template <typename Refusal = FormatError, typename Read>
  size_t Damage(const std::string& content, Read read) const {
    const auto accepts = [&](const std::string& bytes) {
      const std::filesystem::path path = folder_ / "damaged";
      std::filesystem::remove(path);
      std::ofstream(path, std::ios::binary) << bytes;
      const std::string message = MessageOf<Refusal>([&] { read(path); });
      if (message == "nothing was thrown") return true;
      EXPECT_NE(message.find(path.string()), message.npos) << message;
      return false;
    };
    size_t accepted = 0;
    for (size_t at = 0; at < content.size(); ++at) {
      accepted += accepts(content.substr(0, at));
      for (const int bits : {0x01, 0x80, 0x7F}) {
        std::string changed = content;
        changed[at] = static_cast<char>(changed[at] ^ bits);
        accepts(changed);
      }
    }
    return accepted;
  }

  std::filesystem::path file_ = folder_ / "file";
};

TEST_F(BigArtmFilesTest, BatchesKeepEveryTransaction) {
  const Collection data = RandomHypergraph(0, 300);
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> ids;
  std::vector<BatchFile> files;
  for (size_t index = 0; index < data.num_batches(); ++index) {
    files.push_back({paths.emplace_back(folder_ / ids.emplace_back(std::to_string(index)))});
  }
  ASSERT_GT(paths.size(), 1u);
  WriteBatches(WithBigArtmNames(data), paths, ids);
  WriteVowpalWabbit(data, folder_ / "before");
  for (const uint64_t memory_bytes : {0, 1 << 30}) {
    const Corpus corpus = OpenBatches(files, memory_bytes);
    EXPECT_EQ(corpus.batch_ids, ids);
    WriteVowpalWabbit(WithNativeNames(corpus.collection), folder_ / "after");
    EXPECT_EQ(Content(folder_ / "after"), Content(folder_ / "before"));
  }
}

TEST_F(BigArtmFilesTest, DamagedBatchIsRefusedOrValid) {
  WriteBatches(Documents(), std::vector{file_}, std::vector<std::string>{"id"});
  const std::string content = Content(file_);
  const auto read = [](const auto& path) {
    DecodeCollection(EncodeCollection(OpenBatches({{path}}, 0).collection));
  };
  // A bare message that ends between two fields cannot be told from a whole one.
  EXPECT_LT(Damage(content, read), content.size() / 20);
}

TEST_F(BigArtmFilesTest, RealMatrixSurvivesARoundTrip) {
  const TokenMatrix phi = LoadMatrix(kRealFiles / "combined_schedule.p_wt.model");
  SaveMatrix(phi, "pwt", file_);
  const TokenMatrix copy = LoadMatrix(file_);
  EXPECT_EQ(copy.topic_names, phi.topic_names);
  EXPECT_EQ(copy.tokens->order, phi.tokens->order);
  EXPECT_TRUE(HaveSameTokens(copy, phi));
  EXPECT_TRUE(std::ranges::equal(std::span(phi.values->data(), phi.values->data(80)),
                                 std::span(copy.values->data(), copy.values->data(80))));
}

TEST_F(BigArtmFilesTest, DamagedMatrixIsRefusedOrValid) {
  SaveMatrix(InitialPhi(WithPairs(), {"a", "b"}, {}, 1, 1), "pwt", file_);
  EXPECT_EQ(Damage(Content(file_), [](const auto& path) { Normalised(LoadMatrix(path)); }), 0u);
}

TEST_F(BigArtmFilesTest, DictionarySurvivesEachFormat) {
  const TokenDictionary dictionary = WithPairs();
  SaveDictionary(dictionary, "name", file_);
  const TokenDictionary copy = LoadDictionary(file_);
  const std::string text = DictionaryText(dictionary, "name");
  EXPECT_EQ(DictionaryText(copy, "name"), text);
  EXPECT_EQ(DictionaryText(ReadDictionaryText(TextSource::FromString("text", text)), "name"), text);
  WritePairs(copy, file_);
  EXPECT_EQ(Content(file_),
            "tea cup:2 |tag hot:0.5\ncup tea:2\n|tag hot |@default_class tea:0.5\n");
}

TEST_F(BigArtmFilesTest, DamagedDictionaryIsRefusedOrValid) {
  const TokenDictionary dictionary = WithPairs();
  SaveDictionary(dictionary, "name", file_);
  // It may end after the record of its tokens.
  EXPECT_EQ(Damage(Content(file_), [](const auto& path) { LoadDictionary(path).Filter({}); }), 1u);
  Damage<InvalidArgument>(DictionaryText(dictionary, "name"),
                          [](const auto& path) { ReadDictionaryText(TextSource::FromFile(path)); });
  WritePairs(dictionary, file_);
  Damage<InvalidArgument>(Content(file_), [&](const auto& path) {
    WithPairsFrom(dictionary, TextSource::FromFile(path), false);
  });
}

TEST_F(BigArtmFilesTest, PairsThatWouldBeReadAsOthersAreNotWritten) {
  for (const char* token : {"green tea", "|tea", ""}) {
    TokenDictionary dictionary = WithPairs();
    dictionary.Add("", token, 1, 1, 1);
    dictionary.SetPairs({{0, *dictionary.Find("", token), 1}});
    EXPECT_THROW(WritePairs(dictionary, file_), InvalidArgument) << token;
  }
  EXPECT_EQ(CountFiles(), 0u);
}

TEST_F(BigArtmFilesTest, OurOwnDictionaryNoticesEveryCut) {
  const Collection data = Documents();
  const std::string bytes = EncodeDictionary(Dictionary::Gather(data).WithCooccurrences(data));
  EXPECT_EQ(EncodeDictionary(transartm::DecodeDictionary(bytes)), bytes);
  EXPECT_EQ(Damage(bytes, [](const auto& path) { transartm::LoadDictionary(path); }), 0u);
}

}  // namespace
}  // namespace transartm::bigartm
