#include <algorithm>
#include <limits>
#include <set>

#include "base/text.h"
#include "text/lexicon.h"
#include "transartm/limits.h"
#include "transartm/texts.h"

namespace transartm {
namespace {

constexpr VertexId kNotSeen = std::numeric_limits<VertexId>::max();
constexpr VertexId kExcluded = kNotSeen - 1;

using NameSet = std::set<std::string, std::less<>>;

std::string PhraseModality(std::string_view word_modality, const char* kind) {
  return word_modality == kDefaultModality ? kind : std::string(word_modality) + "_" + kind;
}

std::span<const std::string> ListOf(const WordsByModality& lists, const std::string& modality) {
  const auto found = lists.find(modality);
  if (found == lists.end()) return {};
  return found->second;
}

// Numbers the vertices of one block, which enters the vocabulary with its first vertex.
class BlockWriter {
 public:
  BlockWriter(std::string_view type, const std::string& modality, const TextOptions& options)
      : block_{std::string(type), modality} {
    for (const auto& name : ListOf(options.excluded, modality)) excluded_.insert(name);
  }

  VertexId Number(std::string_view name, CollectionBuilder& builder) {
    if (excluded_.contains(name)) return kExcluded;
    if (!id_) id_ = builder.vocabulary().AddBlock(block_);
    return builder.vocabulary().Add(*id_, name);
  }

  void Write(std::string_view name, CollectionBuilder& builder) {
    const VertexId vertex = Number(name, builder);
    if (vertex != kExcluded) builder.AddEdge({&vertex, 1});
  }

 private:
  Block block_;
  std::optional<BlockId> id_;
  NameSet excluded_;
};

// Where the fields of one modality go.
struct ModalityWriter {
  ModalityWriter(const std::string& modality, const TextOptions& options)
      : words(options.sentences ? kSentenceType : kDefaultType, modality, options),
        names(kDefaultType, modality, options),
        ngrams(kDefaultType, NgramModality(modality), options),
        collocations(kDefaultType, CollocationModality(modality), options) {
    const auto wanted = ListOf(options.collocations, modality);
    // Whole phrases come first, so that their numbers tell them from mere beginnings.
    for (const std::string& phrase : wanted) phrases.Add(phrase_block, phrase);
    num_whole_phrases = phrases.size();
    for (const std::string_view phrase : wanted) {
      for (size_t end = 0; end < phrase.size(); ++end) {
        if (phrase[end] == ' ') phrases.Add(phrase_block, phrase.substr(0, end));
      }
    }
  }

  BlockWriter words, names, ngrams, collocations;
  std::vector<VertexId> vertex_of;  // by word
  Vocabulary phrases;
  BlockId phrase_block = phrases.AddBlock({});
  size_t num_whole_phrases;
};

std::pair<size_t, size_t> ItemsOf(const Documents::Field& field, size_t document) {
  if (field.offsets.empty()) return {document, document + 1};
  return {field.offsets[document], field.offsets[document + 1]};
}

void CheckField(const Documents::Field& field, size_t num_documents) {
  const std::vector<size_t>& offsets = field.offsets;
  const bool valid =
      offsets.empty() ? field.items.size() == num_documents
                      : offsets.size() == num_documents + 1 && offsets.front() == 0 &&
                            offsets.back() == field.items.size() && std::ranges::is_sorted(offsets);
  if (!valid) {
    throw InvalidArgument("the items of the field " + Quote(field.modality) + " do not match " +
                          std::to_string(num_documents) + " documents");
  }
}

}  // namespace

std::string NgramModality(std::string_view word_modality) {
  return PhraseModality(word_modality, "ngram");
}

std::string CollocationModality(std::string_view word_modality) {
  return PhraseModality(word_modality, "collocation");
}

class TextReader::Impl {
 public:
  Impl(TextOptions options, BuildOptions build, std::unique_ptr<BatchSink> sink)
      : options_(std::move(options)), lexicon_(options_), builder_(build, std::move(sink)) {}

  void Add(const Documents& documents, const Monitor& monitor) {
    ProcessorPool pool(options_.num_threads, monitor);
    std::vector<TokenLists> texts;
    std::vector<ModalityWriter*> writers;
    for (const Documents::Field& field : documents.fields) {
      CheckField(field, documents.ids.size());
      texts.push_back(field.kind == Documents::Kind::kText ? lexicon_.ReadTexts(field, pool)
                                                           : TokenLists());
      writers.push_back(
          &writers_.try_emplace(field.modality, field.modality, options_).first->second);
    }
    for (size_t d = 0; d < documents.ids.size(); ++d) {
      pool.CheckStop();
      builder_.BeginContainer(documents.ids[d]);
      for (size_t f = 0; f < documents.fields.size(); ++f) {
        const Documents::Field& field = documents.fields[f];
        const auto [first, last] = ItemsOf(field, d);
        if (field.kind == Documents::Kind::kText) {
          for (size_t i = first; i < last; ++i) Write(texts[f][i], *writers[f]);
        } else if (field.kind == Documents::Kind::kTokens) {
          Write(ReadTokens(field.items, first, last), *writers[f]);
        } else {
          for (size_t i = first; i < last; ++i) writers[f]->names.Write(field.items[i], builder_);
        }
      }
    }
  }

  Collection Finish(Metadata metadata) {
    builder_.metadata() = std::move(metadata);
    return builder_.Finish();
  }

 private:
  std::vector<Token> ReadTokens(const StringTable& items, size_t first, size_t last) {
    std::vector<Token> tokens;
    tokens.reserve(last - first);
    for (size_t i = first; i < last; ++i) {
      if (items[i].empty()) continue;
      const bool opens = i == first || items[i - 1].empty();
      tokens.push_back(lexicon_.ReadToken(items[i], opens ? Gap::kSentenceEnd : Gap::kSpace));
    }
    return tokens;
  }

  void Write(std::span<const Token> tokens, ModalityWriter& writer) {
    WriteWords(tokens, writer);
    if (options_.ngrams > 1) WriteNgrams(tokens, writer);
    if (writer.num_whole_phrases > 0) WriteCollocations(tokens, writer);
  }

  void WriteWords(std::span<const Token> tokens, ModalityWriter& writer) {
    writer.vertex_of.resize(lexicon_.size(), kNotSeen);
    for (const Token& token : tokens) {
      if (options_.sentences && token.gap == Gap::kSentenceEnd) EndSentence();
      if (token.left_out) continue;
      VertexId& vertex = writer.vertex_of[token.word];
      if (vertex == kNotSeen) vertex = writer.words.Number(lexicon_.name(token.word), builder_);
      if (vertex == kExcluded) continue;
      if (options_.sentences) {
        sentence_.push_back(vertex);
      } else {
        builder_.AddEdge({&vertex, 1});
      }
    }
    EndSentence();
  }

  void EndSentence() {
    if (!sentence_.empty()) builder_.AddEdge(sentence_);
    sentence_.clear();
  }

  // Appends tokens[next] to the phrase, unless the phrase ends before it.
  bool ExtendPhrase(std::span<const Token> tokens, size_t next) {
    if (next == tokens.size() || tokens[next].gap != Gap::kSpace) return false;
    phrase_ += ' ';
    phrase_ += lexicon_.name(tokens[next].word);
    return true;
  }

  void WriteNgrams(std::span<const Token> tokens, ModalityWriter& writer) {
    for (size_t first = 0; first < tokens.size(); ++first) {
      if (tokens[first].left_out) continue;
      phrase_ = lexicon_.name(tokens[first].word);
      for (size_t i = first + 1; i < first + options_.ngrams && ExtendPhrase(tokens, i); ++i) {
        if (!tokens[i].left_out) writer.ngrams.Write(phrase_, builder_);
      }
    }
  }

  // Takes the longest phrase that starts at each word, and goes on after it.
  void WriteCollocations(std::span<const Token> tokens, ModalityWriter& writer) {
    for (size_t resume = 0; resume < tokens.size();) {
      phrase_ = lexicon_.name(tokens[resume].word);
      std::optional<VertexId> longest;
      for (size_t next = ++resume;; ++next) {
        const auto found = writer.phrases.Find(writer.phrase_block, phrase_);
        if (found && *found < writer.num_whole_phrases) {
          longest = found;
          resume = next;
        }
        if (!found || !ExtendPhrase(tokens, next)) break;
      }
      if (longest) writer.collocations.Write(writer.phrases.name(*longest), builder_);
    }
  }

  TextOptions options_;
  Lexicon lexicon_;
  CollectionBuilder builder_;
  std::map<std::string, ModalityWriter> writers_;
  std::vector<VertexId> sentence_;
  std::string phrase_;
};

TextReader::TextReader(TextOptions options, BuildOptions build, std::unique_ptr<BatchSink> sink) {
  if (options.ngrams < 1 || options.ngrams > kMaxPhraseWords) {
    throw InvalidArgument("ngrams must be from 1 to " + std::to_string(kMaxPhraseWords) + ", not " +
                          std::to_string(options.ngrams));
  }
  if (options.num_threads > kMaxThreads) {
    throw InvalidArgument("num_threads must be at most " + std::to_string(kMaxThreads));
  }
  impl_ = std::make_unique<Impl>(std::move(options), build, std::move(sink));
}

TextReader::~TextReader() = default;

void TextReader::Add(const Documents& documents, const Monitor& monitor) {
  impl_->Add(documents, monitor);
}

Collection TextReader::Finish(Metadata metadata) { return impl_->Finish(std::move(metadata)); }

}  // namespace transartm
