#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "transartm/error.h"
#include "transartm/io.h"

// What the text readers share: whole lines in chunks, parsed on several threads, taken in order.

namespace transartm {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Whole lines, each ending in '\n' whatever ended it in the source.
struct TextChunk {
  std::string_view source_name;
  uint64_t first_line = 1;
  std::string text;

  [[noreturn]] void Refuse(uint64_t line, std::string_view fault) const;

  // Calls visit(text, number) for each line, once it is known to be UTF-8. An InvalidArgument from
  // there gets the name of the source and the number of the line.
  template <typename Visit>
  void ForEachLine(Visit visit) const;

 private:
  // Whether every line is UTF-8 and has no byte-order mark, so that none needs Clean.
  bool IsClean() const;
  static std::string_view Clean(std::string_view line);
};

// Handles one chunk after another, and keeps its buffers between them.
class ChunkParser {
 public:
  virtual ~ChunkParser() = default;
  // Runs on any thread. Work that grows with the length of a line calls `may_stop` now and then.
  virtual void Parse(const TextChunk& chunk, const std::function<void()>& may_stop) = 0;
  // Runs after Parse on the calling thread, for one chunk at a time in the order of the text.
  virtual void Deliver(const TextChunk& chunk, const std::function<void()>& may_stop) = 0;
};

void ParseChunks(const TextSource& source, size_t num_threads, const Monitor& monitor,
                 const std::function<std::unique_ptr<ChunkParser>()>& make_parser);

// Reads a small source on the calling thread.
void ReadLines(const TextSource& source, const Monitor& monitor,
               const std::function<void(std::string_view text, uint64_t number)>& visit);

// "'docs.vw', line 3"
std::string NameLine(std::string_view source_name, uint64_t line);

template <typename Visit>
void TextChunk::ForEachLine(Visit visit) const {
  const bool clean = IsClean();
  uint64_t number = first_line;
  try {
    for (std::string_view rest = text; !rest.empty(); ++number) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(line.size() + 1);
      visit(clean ? line : Clean(line), number);
    }
  } catch (const InvalidArgument& fault) {
    Refuse(number, fault.what());
  }
}

}  // namespace transartm
