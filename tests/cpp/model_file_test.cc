#include "io/model_file.h"

#ifndef _WIN32
#include <signal.h>
#include <sys/resource.h>
#endif

#include <cmath>

#include "io/checksum.h"
#include "io/record_file.h"
#include "io_testing.h"

namespace transartm {
namespace {

namespace fs = std::filesystem;
using testing::IsSubstring;
using ModelFileTest = FileTest;

std::shared_ptr<Matrix> Filled(size_t rows, size_t columns, std::vector<float> values) {
  auto matrix = std::make_shared<Matrix>(rows, columns);
  for (size_t i = 0; i < values.size(); ++i) (*matrix)[i / columns][i % columns] = values[i];
  return matrix;
}

// tests/python/test_proto.py writes the same model with the official protobuf package.
StoredModel EveryFieldModel() {
  auto vocabulary = std::make_shared<Vocabulary>();
  vocabulary->Add(vocabulary->AddBlock({"buy", "product"}), "7");
  vocabulary->Add(0, "8");
  vocabulary->Add(vocabulary->AddBlock({"buy", "store"}), "north");
  StoredModel model{{"drinks", "food"}, vocabulary};
  model.metadata = {
      "household", "int64", {{"product", {"int32", {{"7", "thé"}}}}}, {{"source", "table"}}};
  model.settings.Set("seed", 7);
  model.regularizers.emplace_back(Spec{"smooth"}).parameters.Set("topics", "food");
  model.scores.emplace_back(Spec{"top"}).parameters.Set("count", std::vector<double>{3, 0.5});
  model.history = {{300, 299, {{"a", 9}, {"b", 0}}}};
  model.matrices["phi"] = Filled(3, 2, {0.25, 0, 0.75, 1, 1, 1});
  model.attachments["state"] = std::string("\0\xff", 2);
  return model;
}

// A file with right checksums around these records, after one that states the version.
std::string Forged(std::vector<wire::Writer> messages, uint64_t version = kFormatVersion) {
  std::string bytes;
  const Monitor monitor;
  RecordWriter records("model", [&](std::string_view part) { bytes += part; }, monitor);
  messages.emplace(messages.begin())->Varint(kFormatVersionField, version);
  for (const wire::Writer& message : messages) records.Add(message);
  records.Finish();
  return bytes;
}

wire::Writer Chunk(std::string name, uint64_t rows, uint64_t columns, std::vector<float> values) {
  wire::Writer chunk, record;
  chunk.String(1, name);
  chunk.Varint(2, rows);
  chunk.Varint(3, columns);
  chunk.PackedFixed(4, values);
  record.Message(9, chunk);
  return record;
}

std::string Refusal(std::string_view bytes) {
  return MessageOf<FormatError>([&] { DecodeModel(bytes); });
}

TEST(ChecksumTest, GivesTheValuesOfTheXxhashPackage) {
  EXPECT_EQ(Checksum(""), 0xEF46DB3751D8E999);
  EXPECT_EQ(Checksum(std::string(79, 'x'), 5), 0xF97643515F4108AE);
}

TEST_F(ModelFileTest, AgreesWithOfficialProtobufOnEveryField) {
  const fs::path official = TESTS_FOLDER "/fixtures/format-1/every-field.bin";
  EXPECT_EQ(EncodeModel(EveryFieldModel()), Content(official));
  EXPECT_EQ(EncodeModel(ReadModel(official)), Content(official));
}

TEST_F(ModelFileTest, KeepsAModelOfManyChunks) {
  constexpr size_t kVertices = 30'000, kTopics = 37;
  auto vocabulary = std::make_shared<Vocabulary>();
  vocabulary->AddBlock({"", "word"});
  auto counts = std::make_shared<Matrix>(kVertices, kTopics);
  for (size_t v = 0; v < kVertices; ++v) {
    vocabulary->Add(0, std::string(150, 'w') + std::to_string(v));
    (*counts)[v][v % kTopics] = v;
  }
  StoredModel model{std::vector<std::string>(kTopics, "topic"), vocabulary};
  model.matrices = {{"counts", counts}, {"flat", Filled(3, 0, {})}, {"none", Filled(0, 3, {})}};
  model.attachments = {{"empty", ""}, {"long", std::string(kChunkBytes, 'a') + "b"}};
  model.settings.Set("no names", std::vector<std::string>());
  WriteModel(model, folder_ / "model");

  const StoredModel read = ReadModel(folder_ / "model");
  ASSERT_EQ(read.vocabulary->size(), kVertices);
  for (size_t v = 0; v < kVertices; ++v) {
    ASSERT_EQ(read.vocabulary->name(v), vocabulary->name(v));
    ASSERT_EQ((*read.matrices.at("counts"))[v][v % kTopics], v);
  }
  EXPECT_EQ(read.matrices.at("flat")->rows(), 3);
  EXPECT_EQ(read.matrices.at("none")->columns(), 3);
  EXPECT_TRUE(read.attachments == model.attachments);
  EXPECT_EQ(read.settings, model.settings);
}

TEST_F(ModelFileTest, RefusesEveryCutAndEveryFlippedBit) {
  const std::string good = EncodeModel(EveryFieldModel());
  for (size_t at = 0; at < good.size(); ++at) {
    EXPECT_PRED_FORMAT2(IsSubstring, "cut short", Refusal(good.substr(0, at)));
    for (int bit = 0; bit < 8; ++bit) {
      std::string flipped = good;
      flipped[at] ^= 1 << bit;
      EXPECT_THROW(DecodeModel(flipped), FormatError);
    }
  }
  EXPECT_PRED_FORMAT2(IsSubstring, "goes on after its end", Refusal(good + good));
  std::ofstream(folder_ / "cut.model", std::ios::binary) << good.substr(0, good.size() - 1);
  EXPECT_PRED_FORMAT2(IsSubstring, "cut.model' is damaged",
                      MessageOf<FormatError>([&] { ReadModel(folder_ / "cut.model"); }));
}

TEST_F(ModelFileTest, RefusesNonsenseUnderRightChecksums) {
  const std::pair<std::string, const char*> cases[] = {
      {Forged({}, 2), "format version 2, newer"},
      {Forged({Chunk("phi", 1, 1, {1})}), "not vertices x topics"},
      {Forged({Chunk("phi", 1, 1, {-1})}), "out of range"},
      {Forged({Chunk("a", 1, 1, {NAN})}), "out of range"},
      {Forged({Chunk("a", 2, 1, {1})}), "incomplete"},
      {Forged({Chunk("a", 1, 1, {1, 1})}), "does not fit"},
      {Forged({Chunk("a", 2, 2, {1, 1, 1})}), "does not fit"},
      {Forged({Chunk("a", 1, 1, {}), Chunk("a", 2, 1, {1, 1})}), "does not fit"},
      {Forged({Chunk("a", uint64_t{1} << 62, 4, {})}), "cut short"},
      {"docs.vw a b c d e f g", "is not a transartm model"},
  };
  for (const auto& [bytes, cause] : cases) EXPECT_PRED_FORMAT2(IsSubstring, cause, Refusal(bytes));
}

TEST_F(ModelFileTest, WritesNothingThatCouldNotBeRead) {
  std::vector<StoredModel> models(3, EveryFieldModel());
  models[0].matrices["counts"] = Filled(3, 2, {INFINITY});
  models[1].topic_names[0] = "\xff";
  auto scattered = std::make_shared<Vocabulary>(*models[2].vocabulary);
  scattered->Add(0, "9");
  models[2].vocabulary = scattered;
  models[2].matrices.clear();
  for (const StoredModel& model : models) {
    EXPECT_THROW(WriteModel(model, folder_ / "model"), InvalidArgument);
  }
  EXPECT_EQ(CountFiles(), 0);
}

#ifndef _WIN32

TEST_F(ModelFileTest, AFullDiskLeavesTheOldFileWhole) {
  std::ofstream(folder_ / "model") << "old";
  rlimit before;
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit full{100, before.rlim_max};
  const auto handler = signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const std::string message =
      MessageOf<IoError>([&] { WriteModel(EveryFieldModel(), folder_ / "model"); });
  setrlimit(RLIMIT_FSIZE, &before);
  signal(SIGXFSZ, handler);
  EXPECT_PRED_FORMAT2(IsSubstring, "cannot write", message);
  EXPECT_EQ(Content(folder_ / "model"), "old");
  EXPECT_EQ(CountFiles(), 1);
}

TEST_F(ModelFileTest, ReplacingKeepsLinksAndPermissions) {
  constexpr auto kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  std::ofstream(folder_ / "model") << "old";
  fs::permissions(folder_ / "model", kPrivate);
  fs::create_symlink("model", folder_ / "latest");
  WriteModel(EveryFieldModel(), folder_ / "latest");
  EXPECT_TRUE(fs::is_symlink(folder_ / "latest"));
  EXPECT_EQ(fs::status(folder_ / "model").permissions(), kPrivate);
  EXPECT_EQ(Content(folder_ / "model"), EncodeModel(EveryFieldModel()));
}

#endif

TEST_F(ModelFileTest, ReplacesAFileWhoseNameNoCodePageHolds) {
  const fs::path path = folder_ / u8"темы-主题.model";
  WriteModel(EveryFieldModel(), path);
  WriteModel(EveryFieldModel(), path);
  EXPECT_EQ(EncodeModel(ReadModel(path)), EncodeModel(EveryFieldModel()));
  EXPECT_EQ(CountFiles(), 1);
  EXPECT_PRED_FORMAT2(IsSubstring, "темы-主题.model", QuotePath(path));
}

TEST_F(ModelFileTest, NamesPathsThatCannotBeUsed) {
  for (const fs::path& path : {folder_, folder_ / "missing/model", fs::path()}) {
    EXPECT_PRED_FORMAT2(IsSubstring, QuotePath(path),
                        MessageOf<IoError>([&] { WriteModel({}, path); }));
    EXPECT_PRED_FORMAT2(IsSubstring, QuotePath(path), MessageOf<IoError>([&] { ReadModel(path); }));
  }
}

}  // namespace
}  // namespace transartm
