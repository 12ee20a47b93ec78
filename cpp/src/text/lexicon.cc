#include "text/lexicon.h"

#include "base/text.h"
#include "text/unicode.h"

namespace transartm {
namespace {

constexpr size_t kBytesPerTask = 32 << 10;

// Cuts the texts into the ranges of tasks, and returns their bounds.
std::vector<size_t> Bounds(const StringTable& texts) {
  std::vector<size_t> bounds{0};
  size_t bytes = 0;
  for (size_t i = 0; i < texts.size(); bytes += texts[i++].size()) {
    if (bytes < kBytesPerTask) continue;
    bounds.push_back(i);
    bytes = 0;
  }
  bounds.push_back(texts.size());
  return bounds;
}

}  // namespace

Lexicon::Lexicon(const TextOptions& options)
    : options_(options), splitter_(options.unicode.classify) {
  for (const std::string& word : options.stop_words) stop_words_.insert(Normalize(word, true));
}

TokenLists Lexicon::ReadTexts(const Documents::Field& field, ProcessorPool& pool) {
  const StringTable& texts = field.items;
  for (size_t i = 0; i < texts.size(); ++i) {
    if (!splitter_.Learn(texts[i])) {
      throw InvalidArgument("the text " + Quote(texts[i]) + " is not UTF-8");
    }
  }
  const std::vector<size_t> bounds = Bounds(texts);
  TokenLists lists(texts.size());
  std::vector<std::vector<Novelty>> novelties(bounds.size() - 1);
  pool.Run(novelties.size(), [&](size_t task, size_t) {
    novelties[task] = LookUp(texts, bounds[task], bounds[task + 1], lists);
  });
  // Workers only read the table. It grows afterwards, in the order of the text.
  for (const std::vector<Novelty>& part : novelties) {
    for (const auto& [token, spelling] : part) {
      const size_t known = meanings_.size();
      *token = Add(from_text_, spelling, token->gap);
      if (meanings_.size() > known) pool.CheckStop();
    }
  }
  return lists;
}

Token Lexicon::ReadToken(std::string_view spelling, Gap gap) {
  return Add(from_user_, spelling, gap);
}

std::vector<Lexicon::Novelty> Lexicon::LookUp(const StringTable& texts, size_t first, size_t last,
                                              TokenLists& lists) const {
  std::vector<Novelty> novelties;
  std::vector<Spelling> words;
  for (size_t i = first; i < last; ++i) {
    splitter_.Split(texts[i], words);
    lists[i].resize(words.size());
    Token* token = lists[i].data();
    for (const auto& [spelling, gap] : words) {
      if (const auto known = spellings_.Find(from_text_, spelling)) {
        *token = meanings_[*known];
      } else {
        novelties.push_back({token, spelling});
      }
      token++->gap = gap;
    }
  }
  return novelties;
}

Token Lexicon::Add(BlockId origin, std::string_view spelling, Gap gap) {
  std::optional<VertexId> known = spellings_.Find(origin, spelling);
  if (!known) {
    if (!splitter_.Learn(spelling)) {
      throw InvalidArgument("the word " + Quote(spelling) + " is not UTF-8");
    }
    const std::string folded = Normalize(spelling, true);
    const std::string word = origin == from_user_ ? std::string(spelling)
                             : options_.lowercase ? folded
                                                  : Normalize(spelling, false);
    const bool left_out = stop_words_.contains(folded) ||
                          CountCharacters(word) < options_.min_length ||
                          (!options_.keep_numbers && !splitter_.HasLetter(spelling));
    const WordId id = words_.Add(word_block_, word);
    known = spellings_.Add(origin, spelling);
    meanings_.push_back({id, gap, left_out});
  }
  return {meanings_[*known].word, gap, meanings_[*known].left_out};
}

std::string Lexicon::Normalize(std::string_view spelling, bool fold_case) const {
  if (IsAscii(spelling)) return fold_case ? AsciiLowercase(spelling) : std::string(spelling);
  const auto& own = options_.unicode.normalize;
  return own ? own(spelling, fold_case) : NormalizeSpelling(spelling, fold_case);
}

}  // namespace transartm
