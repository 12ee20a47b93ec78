#include "transartm/io.h"

#include <thread>

#include "io_testing.h"
#include "transartm/error.h"

namespace transartm {
namespace {

using testing::IsSubstring;
using IoTest = FileTest;

// Gives at most `step` bytes a call, so that chunks end at every possible place.
TextSource InSteps(std::string text, size_t step) {
  TextSource source = TextSource::FromString("text", std::move(text));
  source.read = [read = source.read, step](std::span<char> buffer) {
    return read(buffer.first(step));
  };
  return source;
}

TextSource Endless(std::string pattern) {
  std::string block;
  while (block.size() < 100'000) block += pattern;
  return {"endless",
          [block](std::span<char> buffer) { return block.copy(buffer.data(), block.size()); }};
}

TEST_F(IoTest, ChunkEndsAndThreadsChangeNothing) {
  const std::string text =
      "\xEF\xBB\xBF"
      "d1 кот:2 b\r\n\r\nd2 ||buy |i a |s b ||\rd3 b c\r\r\nd4 |m c\r";
  const Collection whole = ReadVowpalWabbit(TextSource::FromString("text", text));
  EXPECT_EQ(whole.num_containers(), 4);
  for (size_t step = 1; step < 20; ++step) {
    const ReadOptions options{.num_threads = 1 + step % 4};
    EXPECT_EQ(EncodeCollection(ReadVowpalWabbit(InSteps(text, step), options)),
              EncodeCollection(whole));
    EXPECT_PRED_FORMAT2(IsSubstring, "'text', line 7: the weight", MessageOf<InvalidArgument>([&] {
                          ReadVowpalWabbit(InSteps(text + "d a:-1\nd b:-1", step), options);
                        }));
  }
}

TEST_F(IoTest, AnEndlessLineIsRefusedAtTheLimit) {
  EXPECT_EQ(MessageOf<InvalidArgument>([] { ReadVowpalWabbit(Endless("a ")); }),
            "'endless', line 1: the line is longer than the limit of 256.0 MB");
}

TEST_F(IoTest, AStoppedImportLeavesNothingBehind) {
  for (const size_t threads : {1, 3}) {
    const ReadOptions options{{.batch_containers = 5000}, folder_ / "new/data", false, threads};
    const Monitor monitor{.should_stop = [&] { return CountFiles() > 2; }};
    EXPECT_THROW(ReadVowpalWabbit(Endless("d a b\n"), options, monitor), Cancelled);
    EXPECT_EQ(CountFiles(), 0);
  }
}

TEST_F(IoTest, ReadsAndWritesByPath) {
  std::ofstream(folder_ / "docword.x.txt") << "2\n2\n3\n1 1 2\n1 2 1\n2 2 4\n";
  std::ofstream(folder_ / "vocab.x.txt") << "tea\nmilk\n";
  WriteVowpalWabbit(ReadUci(folder_ / "docword.x.txt"), folder_ / "x.vw");
  EXPECT_EQ(Content(folder_ / "x.vw"), "1 tea:2 milk\n2 milk:4\n");
  EXPECT_EQ(ReadVowpalWabbit(folder_ / "x.vw").num_edges(), 3);

  std::ofstream(folder_ / "x.vw.gz") << "\x1F\x8B\x08";
  EXPECT_PRED_FORMAT2(IsSubstring, "the file is gzipped",
                      MessageOf<InvalidArgument>([&] { ReadVowpalWabbit(folder_ / "x.vw.gz"); }));
}

TEST_F(IoTest, AFolderTakesOneWriterAtATime) {
  std::unique_ptr<BatchSink> first = MakeFolderSink(folder_, true);
  EXPECT_PRED_FORMAT2(IsSubstring, "another collection is being saved",
                      MessageOf<IoError>([&] { MakeFolderSink(folder_, true); }));
  first.reset();
  EXPECT_NO_THROW(MakeFolderSink(folder_, true));
}

TEST_F(IoTest, ACollectionWithoutBatchesCanBeSaved) {
  SaveCollection(CollectionBuilder().Finish(), folder_);
  EXPECT_EQ(OpenCollection(folder_).num_batches(), 0);
}

TEST_F(IoTest, StreamedBatchesEqualThoseInMemoryFromManyThreads) {
  const std::string text = "a x y\nb ||buy |i x |s y:1 ||\nc\nd y:0.25\n";
  const BuildOptions build{.batch_containers = 1};
  const Collection held = ReadVowpalWabbit(TextSource::FromString("text", text), {build});
  ReadVowpalWabbit(TextSource::FromString("text", text), {build, folder_});
  const Collection streamed = OpenCollection(folder_);
  EXPECT_EQ(streamed.statistics(), held.statistics());
  std::vector<std::thread> threads;
  for (size_t index = 0; index < 8; ++index) {
    threads.emplace_back(
        [&, index] { EXPECT_EQ(*streamed.LoadBatch(index / 2), *held.LoadBatch(index / 2)); });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace transartm
