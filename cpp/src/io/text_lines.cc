#include "io/text_lines.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <vector>

#include "base/stop_check.h"
#include "base/text.h"
#include "io/file.h"
#include "io/text_fields.h"
#include "parallel/processor_pool.h"
#include "transartm/limits.h"

namespace transartm {
namespace {

constexpr size_t kSmallestRead = 1 << 12;
constexpr size_t kLargestRead = 1 << 20;
// Delivery is serial, and keeps up with no more parsers than this.
constexpr size_t kMostParsers = 4;
constexpr std::string_view kGzipMark = "\x1F\x8B";

bool IsText(std::string_view bytes) { return bytes.find('\0') == bytes.npos && IsUtf8(bytes); }

// A line ends at LF, CRLF or CR.
void UnifyLineEnds(std::string& text) {
  for (size_t at = text.find('\r'); at != text.npos; at = text.find('\r', at + 1)) {
    text[at] = text[at + 1] == '\n' ? ' ' : '\n';
  }
}

class ChunkReader {
 public:
  ChunkReader(const TextSource& source, const Monitor& monitor)
      : source_(source), monitor_(monitor), stop_check_(monitor) {}

  // Returns false once the text is used up.
  bool Next(TextChunk& chunk) {
    chunk.source_name = source_.name;
    chunk.first_line = next_line_;
    std::string& text = chunk.text;
    text = unfinished_line_;
    size_t end = 0;
    while (end == 0 && !ended_) {
      const size_t before = text.size();
      text += ReadMore();
      // A CR at the very end may be half of a CRLF, so it waits for the next byte.
      const size_t from = before - (before > 0);
      const std::string_view fresh =
          std::string_view(text).substr(from, text.size() - from - text.ends_with('\r'));
      const size_t first = std::min({fresh.find('\n'), fresh.find('\r'), fresh.size()});
      if (from + first > kMaxLineBytes) {
        chunk.Refuse(next_line_,
                     "the line is longer than the limit of " + FormatBytes(kMaxLineBytes));
      }
      if (first < fresh.size()) end = from + fresh.find_last_of("\r\n") + 1;
    }
    if (next_line_ == 1 && text.starts_with(kGzipMark)) {
      chunk.Refuse(1, "the file is gzipped; unpack it, or read it through a TextSource that does");
    }
    if (ended_ && !text.empty()) end = (text += '\n').size();
    unfinished_line_.assign(text, end);
    text.resize(end);
    UnifyLineEnds(text);
    next_line_ += std::count(text.begin(), text.end(), '\n');
    return !text.empty();
  }

 private:
  std::string_view ReadMore() {
    stop_check_();
    const size_t got = source_.read({buffer_.get(), buffer_size_});
    ended_ = got == 0;
    monitor_.Report({"bytes", bytes_read_ += got, source_.size});
    return {buffer_.get(), got};
  }

  const TextSource& source_;
  const Monitor& monitor_;
  StopCheck stop_check_;
  size_t buffer_size_ = source_.size == 0
                            ? kLargestRead
                            : std::clamp<size_t>(source_.size, kSmallestRead, kLargestRead);
  std::unique_ptr<char[]> buffer_{new char[buffer_size_]};
  std::string unfinished_line_;
  uint64_t next_line_ = 1;
  uint64_t bytes_read_ = 0;
  bool ended_ = false;
};

// A parser is either at work on its own thread or delivering on the caller's, so no more threads
// are busy than there are parsers.
class Pipeline {
 public:
  Pipeline(size_t num_parsers, const Monitor& monitor)
      : stop_check_(monitor), slots_(num_parsers) {}
  ~Pipeline() { abandoned_ = true; }  // then each slot waits for its thread

  void Run(ChunkReader& reader, const std::function<std::unique_ptr<ChunkParser>()>& make_parser) {
    for (size_t turn = 0, idle = 0; idle < slots_.size(); ++turn) {
      Slot& slot = slots_[turn % slots_.size()];
      if (slot.parsed.valid()) Deliver(slot);
      if (reader.Next(slot.chunk)) {
        if (!slot.parser) slot.parser = make_parser();
        Start(slot);
      } else {
        ++idle;
      }
    }
  }

 private:
  struct Slot {
    TextChunk chunk;
    std::unique_ptr<ChunkParser> parser;
    std::future<void> parsed;
  };

  void Start(Slot& slot) {
    if (slots_.size() == 1) {
      slot.parsed = std::async(std::launch::deferred,
                               [&] { slot.parser->Parse(slot.chunk, std::ref(stop_check_)); });
      return;
    }
    slot.parsed = std::async(std::launch::async | std::launch::deferred, [&] {
      slot.parser->Parse(slot.chunk, [&] {
        if (abandoned_) throw Cancelled();
      });
    });
  }

  void Deliver(Slot& slot) {
    while (slot.parsed.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
      stop_check_();
    }
    slot.parsed.get();
    slot.parser->Deliver(slot.chunk, std::ref(stop_check_));
  }

  StopCheck stop_check_;
  std::atomic<bool> abandoned_ = false;
  std::vector<Slot> slots_;
};

}  // namespace

TextSource TextSource::FromFile(const std::filesystem::path& path) {
  const auto file = std::make_shared<InputFile>(path);
  return {PathText(path), [file](std::span<char> buffer) { return file->Read(buffer); },
          file->size()};
}

TextSource TextSource::FromString(std::string name, std::string text) {
  const size_t size = text.size();
  auto read = [text = std::move(text), done = size_t{0}](std::span<char> buffer) mutable {
    const size_t count = text.copy(buffer.data(), buffer.size(), done);
    done += count;
    return count;
  };
  return {std::move(name), std::move(read), size};
}

void TextChunk::Refuse(uint64_t line, std::string_view fault) const {
  throw InvalidArgument(NameLine(source_name, line) + ": " + std::string(fault));
}

bool TextChunk::IsClean() const { return IsText(text) && text.find(kByteOrderMark) == text.npos; }

std::string_view TextChunk::Clean(std::string_view line) {
  // Not only on the first line: files get joined.
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  if (IsText(line)) return line;
  std::string_view rest = line, field;
  do field = TakeField(rest);
  while (!field.empty() && IsUtf8(field));
  throw InvalidArgument(Quote(field.empty() ? line : field) +
                        " is not UTF-8 text; save the file as UTF-8, or name its encoding with "
                        "the `encoding` option of Collection.read");
}

void ParseChunks(const TextSource& source, size_t num_threads, const Monitor& monitor,
                 const std::function<std::unique_ptr<ChunkParser>()>& make_parser) {
  if (num_threads == 0) num_threads = AvailableCores();
  ChunkReader reader(source, monitor);
  Pipeline(std::clamp<size_t>(num_threads, 1, kMostParsers), monitor).Run(reader, make_parser);
}

void ReadLines(const TextSource& source, const Monitor& monitor,
               const std::function<void(std::string_view text, uint64_t number)>& visit) {
  ChunkReader reader(source, monitor);
  for (TextChunk chunk; reader.Next(chunk);) chunk.ForEachLine(visit);
}

std::string NameLine(std::string_view source_name, uint64_t line) {
  return QuotePath(source_name) + ", line " + std::to_string(line);
}

}  // namespace transartm
