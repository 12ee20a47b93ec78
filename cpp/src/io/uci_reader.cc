#include <array>
#include <cerrno>
#include <vector>

#include "base/text.h"
#include "io/file.h"
#include "io/text_fields.h"
#include "io/text_import.h"
#include "io/text_lines.h"
#include "transartm/io.h"

namespace transartm {
namespace {

namespace fs = std::filesystem;

// Documents without entries cost no bytes, so a wrong number could ask for endless work. There
// may be this many more of them than entries.
constexpr uint64_t kMostSkippedDocuments = 1'000'000;

// A line of the header has only the first number.
struct Row {
  uint64_t line = 0;
  uint64_t document = 0;
  uint64_t word = 0;
  std::optional<double> count;
};

// Checks rows against the header and turns them into containers. Throws InvalidArgument.
class Import {
 public:
  Import(const ReadOptions& options, const TextSource& words, const Monitor& monitor)
      : builder_(MakeBuilder(options)), words_name_(words.name), bigartm_(options.bigartm) {
    ReadUciWords(words, bigartm_, builder_.vocabulary(), monitor);
    builder_.metadata().container_dtype = "int64";
  }

  void Add(const Row& row) {
    if (header_lines_ < header_.size()) return AddHeader(row);
    if (!row.count) throw InvalidArgument("expected three numbers: document, word and count");
    if (!bigartm_) CheckId("document", row.document, header_[kDocuments]);
    CheckId("word", row.word, header_[kWords]);
    if (!bigartm_ && row.document < document_) {
      throw InvalidArgument("document " + std::to_string(row.document) + " comes after document " +
                            std::to_string(document_) + "; sort the entries by document");
    }
    ++entries_;
    if (!bigartm_) {
      AdvanceTo(row.document);
    } else if (containers_ == 0 || row.document != document_) {
      Begin(row.document);
    }
    const auto vertex = static_cast<VertexId>(row.word - 1);
    builder_.AddEdge({&vertex, 1}, *row.count);
    if (*row.count > 0 && last_filled_ != containers_) {
      last_filled_ = containers_;
      ++filled_documents_;
    }
  }

  Collection Finish(const TextSource& docword, const Monitor& monitor) {
    try {
      if (header_lines_ > 0 && header_lines_ < header_.size()) {
        throw InvalidArgument("the file ends within its header");
      }
      if (entries_ != header_[kEntries]) {
        throw InvalidArgument("the header says " + std::to_string(header_[kEntries]) +
                              " entries, but there are " + std::to_string(entries_) +
                              (entries_ < header_[kEntries] ? "; the file may be cut short" : ""));
      }
      if (!bigartm_) AdvanceTo(header_[kDocuments]);
    } catch (const InvalidArgument& fault) {
      throw InvalidArgument(QuotePath(docword.name) + ": " + fault.what());
    }
    ReportContainers(docword, containers_, containers_ - filled_documents_, monitor);
    return builder_.Finish();
  }

 private:
  enum HeaderLine { kDocuments, kWords, kEntries };

  void AddHeader(const Row& row) {
    if (row.count) {
      throw InvalidArgument(
          "expected a header of three lines: the numbers of documents, words and entries");
    }
    if (header_lines_ == kWords && row.document != builder_.vocabulary().size()) {
      throw InvalidArgument("the header says " + std::to_string(row.document) + " words, but " +
                            QuotePath(words_name_) + " has " +
                            std::to_string(builder_.vocabulary().size()));
    }
    header_[header_lines_++] = row.document;
  }

  static void CheckId(const char* what, uint64_t id, uint64_t count) {
    if (id >= 1 && id <= count) return;
    throw InvalidArgument(what + (" " + std::to_string(id)) + " is outside the header's 1 to " +
                          std::to_string(count));
  }

  void AdvanceTo(uint64_t document) {
    if (document > 2 * entries_ + kMostSkippedDocuments) {
      throw InvalidArgument("nearly all of " + std::to_string(document) +
                            " documents have no entry; number the documents from 1 without gaps");
    }
    while (document_ < document) Begin(document_ + 1);
  }

  void Begin(uint64_t document) {
    builder_.BeginContainer(std::to_string(document_ = document));
    ++containers_;
  }

  CollectionBuilder builder_;
  std::string words_name_;
  bool bigartm_;
  std::array<uint64_t, 3> header_{};
  size_t header_lines_ = 0;
  uint64_t entries_ = 0;
  uint64_t document_ = 0;
  uint64_t containers_ = 0;
  uint64_t last_filled_ = 0;
  uint64_t filled_documents_ = 0;
};

class Parser : public ChunkParser {
 public:
  explicit Parser(Import& import) : import_(import) {}

  void Parse(const TextChunk& chunk, const std::function<void()>&) override {
    rows_.clear();
    chunk.ForEachLine([&](const std::string_view line, uint64_t number) {
      std::string_view rest = line;
      const std::string_view first = TakeField(rest), second = TakeField(rest);
      if (first.empty() || first[0] == '%') return;
      const std::optional<uint64_t> document = ParseWhole(first), word = ParseWhole(second);
      const std::optional<double> count = ParseNumber(TakeField(rest));
      if (!document || !(second.empty() || (word && count && TakeField(rest).empty()))) {
        throw InvalidArgument(
            "expected two whole numbers and a count, or in the header one whole "
            "number, but found " +
            Quote(line));
      }
      rows_.push_back({number, *document, word.value_or(0), count});
    });
  }

  void Deliver(const TextChunk& chunk, const std::function<void()>&) override {
    for (const Row& row : rows_) {
      try {
        import_.Add(row);
      } catch (const InvalidArgument& fault) {
        chunk.Refuse(row.line, fault.what());
      }
    }
  }

 private:
  Import& import_;
  std::vector<Row> rows_;
};

}  // namespace

void ReadUciWords(const TextSource& source, bool bigartm, Vocabulary& vocabulary,
                  const Monitor& monitor) {
  uint64_t bare_line = 0, doubtful_line = 0;
  std::string scratch;
  ReadLines(source, monitor, [&](std::string_view line, uint64_t number) {
    const std::string_view word = TakeField(line), modality = TakeField(line);
    if (word.empty()) return;
    if (modality.empty()) bare_line = number;
    // BigARTM's files name only some modalities, but by custom with an "@".
    if (!modality.empty() && modality[0] != '@') doubtful_line = number;
    if (!TakeField(line).empty()) {
      throw InvalidArgument(
          "a line holds a word and at most its modality; write a space within a "
          "word as \\x20");
    }
    if (!bigartm && bare_line != 0 && doubtful_line != 0) {
      throw InvalidArgument("line " + std::to_string(doubtful_line) + " has two fields and line " +
                            std::to_string(bare_line) +
                            " has one; name a modality on every line, or write a space within a "
                            "word as \\x20");
    }
    const bool unnamed = modality.empty() || modality == kBigArtmDefaultModality;
    const BlockId block = vocabulary.AddBlock(
        {std::string(UnnamedType(bigartm)),
         std::string(unnamed ? UnnamedModality(bigartm) : Unescape(modality, scratch))});
    const size_t next = vocabulary.size();
    if (vocabulary.Add(block, Unescape(word, scratch)) != next) {
      throw InvalidArgument("the word " + Quote(word) + " is listed twice");
    }
  });
}

Collection ReadUci(const TextSource& docword, const TextSource& vocabulary,
                   const ReadOptions& options, const Monitor& monitor) {
  Import import(options, vocabulary, monitor);
  ParseChunks(docword, options.num_threads, monitor,
              [&] { return std::make_unique<Parser>(import); });
  return import.Finish(docword, monitor);
}

Collection ReadUci(const fs::path& docword, const ReadOptions& options, const Monitor& monitor) {
  const TextSource entries = TextSource::FromFile(docword);
  return ReadUci(entries, TextSource::FromFile(FindUciVocabulary(docword)), options, monitor);
}

fs::path FindUciVocabulary(const fs::path& docword) {
  constexpr std::u8string_view kDocword = u8"docword";
  std::u8string name =
      (docword.extension() == ".gz" ? docword.stem() : docword.filename()).u8string();
  const size_t at = name.find(kDocword);
  name = at == name.npos ? name + u8".vocab" : name.replace(at, kDocword.size(), u8"vocab");
  for (const char8_t* ending : {u8"", u8".gz"}) {
    const fs::path path = docword.parent_path() / (name + ending);
    if (std::error_code ignored; fs::exists(path, ignored)) return path;
  }
  throw IoError(ENOENT, "there is no " + QuotePath(name) + " beside " + QuotePath(docword) +
                            "; name the file that lists its words as `vocabulary`");
}

}  // namespace transartm
