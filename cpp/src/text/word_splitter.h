#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "transartm/texts.h"

namespace transartm {

// What stands between a word and the one before it.
enum class Gap : uint8_t { kSpace, kPhraseEnd, kSentenceEnd };

struct Spelling {
  std::string_view text;
  Gap gap;
};

// Cuts UTF-8 text into words by the classes of its characters.
class WordSplitter {
 public:
  explicit WordSplitter(std::function<CharacterClass(uint32_t)> classify);

  // Looks up the classes of the text's characters. Returns false if it is not UTF-8.
  bool Learn(std::string_view text);
  // Replaces `words` by those of a learnt text. May be called from many threads.
  void Split(std::string_view text, std::vector<Spelling>& words) const;
  // Whether a learnt text has a character that is part of words but is no digit.
  bool HasLetter(std::string_view text) const;

 private:
  struct Character {
    CharacterClass kind;
    size_t bytes;
  };

  // Past the end of the text stands a space.
  Character At(std::string_view text, size_t at) const;
  size_t EndOfWord(std::string_view text, size_t at) const;
  size_t SplitRun(std::string_view text, size_t at, Gap gap, std::vector<Spelling>& words) const;
  bool EndsSentence(std::string_view text, size_t at, const std::vector<Spelling>& words) const;

  std::function<CharacterClass(uint32_t)> classify_;
  std::vector<CharacterClass> classes_;  // by code point
};

bool IsAscii(std::string_view text);
std::string AsciiLowercase(std::string_view text);
size_t CountCharacters(std::string_view text);

}  // namespace transartm
