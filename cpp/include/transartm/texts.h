#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/collection_builder.h"
#include "transartm/monitor.h"

namespace transartm {

inline constexpr std::string_view kSentenceType = "sentence";
inline constexpr size_t kMaxPhraseWords = 10;

// The part that a character plays when text is cut into words.
enum class CharacterClass : uint8_t {
  kLetter,
  kDigit,
  kMark,         // belongs to the character before it, such as an accent or a vowel sign
  kJoiner,       // part of a word when it stands between letters, such as an apostrophe
  kSpace,        // ends a word but not a phrase
  kPunctuation,  // ends a phrase too
  kFullStop,     // ends a sentence too
  kIdeograph,    // a run gives its overlapping pairs
  kKatakana,     // a run is one word
  kUnspaced,     // a short run is one word, and a long one gives its overlapping triples
};

// What the reader knows beyond ASCII. Both run on the calling thread, once for each distinct
// character or spelling. The Python package fills them in from Python's tables. Left empty, they
// follow a copy of those, except that they neither reorder marks nor compose Hangul.
struct UnicodeRules {
  std::function<CharacterClass(uint32_t code_point)> classify;
  // The standard form of a spelling.
  std::function<std::string(std::string_view spelling, bool fold_case)> normalize;
};

using WordsByModality = std::map<std::string, std::vector<std::string>>;

struct TextOptions {
  UnicodeRules unicode;
  bool lowercase = true;
  // Words that are left out: these (in any case), those of fewer characters than `min_length`,
  // and those without a letter unless `keep_numbers`.
  std::vector<std::string> stop_words;
  size_t min_length = 1;
  bool keep_numbers = true;
  // Adds the phrases of 2 to this many words that neither start nor end with a word left out.
  size_t ngrams = 1;
  // Phrases to look for, with one space between words, by the modality of their words.
  WordsByModality collocations;
  // Vertices to leave out, by their own modality. Unlike stop words they do not affect phrases.
  WordsByModality excluded;
  // Makes each sentence one transaction, of type kSentenceType.
  bool sentences = false;
  // 0 uses every core. The result does not depend on it.
  size_t num_threads = 0;
};

// "ngram" and "collocation" for the default modality, "de_ngram" and "de_collocation" for "de".
std::string NgramModality(std::string_view word_modality);
std::string CollocationModality(std::string_view word_modality);

// Some documents, field by field. About a megabyte at a time reads fastest.
struct Documents {
  enum class Kind {
    kText,    // UTF-8 text to be cut into words
    kTokens,  // words, kept as they are spelled; an empty one ends a sentence
    kNames,   // labels or named entities, to which no option but `excluded` applies
  };

  struct Field {
    std::string modality{kDefaultModality};
    Kind kind = Kind::kText;
    StringTable items;
    // Document d has the items [offsets[d], offsets[d + 1]). Empty when each has one.
    std::vector<size_t> offsets;
  };

  StringTable ids;
  std::vector<Field> fields;
};

// Turns documents into a collection. Not thread-safe. Errors are InvalidArgument.
//
//   Documents documents{.fields = {{}}};
//   documents.ids.push_back("first");
//   documents.fields[0].items.push_back("Tea for two.");
//   TextReader reader;
//   reader.Add(documents);
//   Collection data = reader.Finish();
class TextReader {
 public:
  explicit TextReader(TextOptions options = {}, BuildOptions build = {},
                      std::unique_ptr<BatchSink> sink = nullptr);
  ~TextReader();

  void Add(const Documents& documents, const Monitor& monitor = {});
  // Call once.
  Collection Finish(Metadata metadata = {});

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

struct CollocationOptions {
  double min_count = 5;
  // The least normalised pointwise mutual information: 0 for parts that meet by chance, 1 for
  // parts that never stand apart. A phrase must reach it wherever it is cut in two.
  double threshold = 0.4;
};

// Picks collocations, for TextOptions, from a collection that was read with n-grams.
WordsByModality FindCollocations(const Collection& data, const CollocationOptions& options = {},
                                 const Monitor& monitor = {});

}  // namespace transartm
