#include "transartm/text_settings.h"

#include <gtest/gtest.h>

#include <fstream>

#include "transartm/error.h"
#include "transartm/io.h"

namespace transartm {
namespace {

// Python read texts.txt into this folder; test_texts.py checks that it still would.
const std::filesystem::path kFolder = TESTS_FOLDER "/fixtures/texts";

std::vector<std::string> Vertices(const Collection& data) {
  std::vector<std::string> names;
  const auto batch = data.LoadBatch(0);
  for (const VertexId vertex : batch->vertices) names.emplace_back(data.vocabulary().name(vertex));
  return names;
}

TextSettings Stored(const std::string& json) {
  return TextSettings::StoredIn(Metadata{.attributes = {{"texts", json}}});
}

TEST(TextSettings, ReadsAsPythonDid) {
  const Collection expected = OpenCollection(kFolder / "collection");
  std::vector<std::string> texts;
  std::ifstream file(kFolder / "texts.txt");
  for (std::string line; std::getline(file, line);) texts.push_back(line);
  EXPECT_EQ(Vertices(TextSettings::StoredIn(expected.metadata()).Read(texts)), Vertices(expected));
}

TEST(TextSettings, NeedsOneOfSeveralModalities) {
  const TextSettings settings = Stored(R"({"text_fields": {"a": "en", "b": "de"}})");
  EXPECT_THROW(settings.Read("tea"), InvalidArgument);
  EXPECT_THROW(settings.Read("tea", "fr"), InvalidArgument);
  EXPECT_EQ(settings.Read("Tee", "de").vocabulary().blocks()[0].modality, "de");
}

TEST(TextSettings, RefusesWhatItCannotRepeat) {
  EXPECT_THROW(TextSettings::StoredIn(Metadata()), InvalidArgument);
  EXPECT_THROW(Stored(R"({"tokenized": true, "text_fields": {"a": "b"}})").Read("a"),
               InvalidArgument);
  EXPECT_THROW(Stored(R"({"stemming": true})"), FormatError);
  EXPECT_THROW(Stored(R"({"stop_words": ["\ud83d"]})"), FormatError);
  const std::string whole = R"({"stop_words": ["\ud835\udc1a\n"], "ngrams": 2})";
  EXPECT_EQ(Stored(whole).options.stop_words[0], "𝐚\n");
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(Stored(whole.substr(0, size)), FormatError);
  }
}

}  // namespace
}  // namespace transartm
