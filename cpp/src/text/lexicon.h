#pragma once

#include <set>
#include <string>
#include <vector>

#include "parallel/processor_pool.h"
#include "text/word_splitter.h"
#include "transartm/texts.h"

namespace transartm {

using WordId = uint32_t;

struct Token {
  WordId word;
  Gap gap;
  bool left_out;
};

// The tokens of each item of a field.
using TokenLists = std::vector<std::vector<Token>>;

// Turns text into numbered words. The costly decisions (standard form, stop word or not) are made
// once for each distinct spelling; after that a token costs one table lookup.
class Lexicon {
 public:
  // `options` must outlive the lexicon.
  explicit Lexicon(const TextOptions& options);

  // The words of each item of a field of text.
  TokenLists ReadTexts(const Documents::Field& field, ProcessorPool& pool);
  // A word that the user has cut out.
  Token ReadToken(std::string_view spelling, Gap gap);

  size_t size() const { return words_.size(); }
  std::string_view name(WordId word) const { return words_.name(word); }

 private:
  // A spelling that was not in the table when a worker met it.
  struct Novelty {
    Token* token;
    std::string_view spelling;
  };

  std::vector<Novelty> LookUp(const StringTable& texts, size_t first, size_t last,
                              TokenLists& lists) const;
  Token Add(BlockId origin, std::string_view spelling, Gap gap);
  std::string Normalize(std::string_view spelling, bool fold_case) const;

  const TextOptions& options_;
  WordSplitter splitter_;
  std::set<std::string> stop_words_;
  Vocabulary spellings_;
  BlockId from_text_ = spellings_.AddBlock({"", "text"});
  BlockId from_user_ = spellings_.AddBlock({"", "user"});
  std::vector<Token> meanings_;  // by spelling
  Vocabulary words_;
  BlockId word_block_ = words_.AddBlock({});
};

}  // namespace transartm
