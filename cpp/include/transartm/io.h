#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "transartm/collection.h"
#include "transartm/collection_builder.h"
#include "transartm/monitor.h"

// Collections in files. docs/formats.md describes each format. Everything here throws IoError
// where the system refuses, and FormatError for a stored file that is damaged or too new.

namespace transartm {

// Writes batches into the folder as they come, creating it if need be; Finish returns the
// collection, streamed from there. A collection that the folder already holds stays whole until
// Finish replaces it; without `overwrite` it is an IoError with the code EEXIST. Other files in
// the folder are left alone.
std::unique_ptr<BatchSink> MakeFolderSink(const std::filesystem::path& folder, bool overwrite);

// Writes through a folder sink, and returns the streamed copy.
Collection SaveCollection(const Collection& data, const std::filesystem::path& folder,
                          bool overwrite = false, const Monitor& monitor = {});

// Reads the manifest. Each batch is read, and checked against it, whenever it is needed.
Collection OpenCollection(const std::filesystem::path& folder, const Monitor& monitor = {});

// A whole collection as bytes, such as to send it to another process, and back into memory.
std::string EncodeCollection(const Collection& data, const Monitor& monitor = {});
Collection DecodeCollection(std::string_view bytes, const Monitor& monitor = {});

// UTF-8 text from anywhere, such as a decompressor.
struct TextSource {
  std::string name;  // for messages
  // Puts the next bytes at the start of the buffer and returns how many; 0 ends the text.
  // Runs on the calling thread.
  std::function<size_t(std::span<char> buffer)> read;
  uint64_t size = 0;  // for progress reports; 0 when unknown

  static TextSource FromFile(const std::filesystem::path& path);
  static TextSource FromString(std::string name, std::string text);
};

struct ReadOptions {
  BuildOptions build;
  // Where given, batches go there through a folder sink instead of staying in memory.
  std::optional<std::filesystem::path> folder;
  bool overwrite = false;
  // The most threads to keep busy; 0 is one for each core. The result is the same for any number.
  size_t num_threads = 0;
  // Read as BigARTM does. The unnamed modality and type keep its names for them, the first field of
  // a Vowpal Wabbit line is always its title, and UCI documents may have any numbers in any order.
  bool bigartm = false;
};

// The readers throw InvalidArgument, naming file and line, for text that they cannot take.
Collection ReadVowpalWabbit(const TextSource& text, const ReadOptions& options = {},
                            const Monitor& monitor = {});
Collection ReadVowpalWabbit(const std::filesystem::path& path, const ReadOptions& options = {},
                            const Monitor& monitor = {});

// UCI bag-of-words. The second form takes the vocabulary that FindUciVocabulary finds.
Collection ReadUci(const TextSource& docword, const TextSource& vocabulary,
                   const ReadOptions& options = {}, const Monitor& monitor = {});
Collection ReadUci(const std::filesystem::path& docword, const ReadOptions& options = {},
                   const Monitor& monitor = {});

// vocab.X.txt beside docword.X.txt, or X.vocab beside X; either may end in ".gz".
std::filesystem::path FindUciVocabulary(const std::filesystem::path& docword);

// Replaces the file atomically. Reading it gives back every name and transaction, but no metadata.
// If there is a `compress`, each piece of the text passes through it on the calling thread.
void WriteVowpalWabbit(const Collection& data, const std::filesystem::path& path,
                       const Monitor& monitor = {},
                       const std::function<std::string(std::string_view)>& compress = {});

}  // namespace transartm
