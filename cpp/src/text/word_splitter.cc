#include "text/word_splitter.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "text/unicode.h"

namespace transartm {
namespace {

using enum CharacterClass;

constexpr auto kNotLearnt = static_cast<CharacterClass>(0xFF);
// In an unspaced script a run of more letters than this is taken to hold several words.
constexpr size_t kLongestUnspacedWord = 10;
constexpr std::string_view kAbbreviations[] = {"mr", "mrs", "ms", "dr", "prof", "st", "vs"};

bool IsAsciiDigit(char c) { return c >= '0' && c <= '9'; }

CharacterClass AsciiClass(char c) {
  if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') return kLetter;
  if (IsAsciiDigit(c)) return kDigit;
  if (c == '\'' || c == '_') return kJoiner;
  if (c == ' ' || c == '-' || (c >= '\t' && c <= '\r')) return kSpace;
  return c == '.' || c == '!' || c == '?' ? kFullStop : kPunctuation;
}

}  // namespace

bool IsAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

std::string AsciiLowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c |= 0x20;
  }
  return lower;
}

size_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

WordSplitter::WordSplitter(std::function<CharacterClass(uint32_t)> classify)
    : classify_(classify ? std::move(classify) : ClassifyCharacter), classes_(0x80) {
  for (size_t c = 0; c < classes_.size(); ++c) classes_[c] = AsciiClass(static_cast<char>(c));
}

bool WordSplitter::Learn(std::string_view text) {
  if (IsAscii(text)) return true;
  if (!IsUtf8(text)) return false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (static_cast<unsigned char>(text[at]) < 0xC0) continue;
    const uint32_t code = DecodeUtf8(text, at).first;
    if (code >= classes_.size()) classes_.resize(code + 1, kNotLearnt);
    if (classes_[code] == kNotLearnt) classes_[code] = classify_(code);
  }
  return true;
}

inline WordSplitter::Character WordSplitter::At(std::string_view text, size_t at) const {
  if (at >= text.size()) return {kSpace, 1};
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead < 0x80) return {classes_[lead], 1};
  const auto [code, bytes] = DecodeUtf8(text, at);
  return {classes_[code], bytes};
}

inline size_t WordSplitter::EndOfWord(std::string_view text, size_t at) const {
  for (;;) {
    Character next = At(text, at);
    for (; next.kind <= kMark; next = At(text, at)) at += next.bytes;
    if (next.kind == kSpace) return at;
    const CharacterClass after = At(text, at + next.bytes).kind;
    const bool in_number =
        after == kDigit && IsAsciiDigit(text[at - 1]) && (text[at] == '.' || text[at] == ',');
    if (!in_number && !(next.kind == kJoiner && after <= kDigit)) return at;
    at += next.bytes;
  }
}

void WordSplitter::Split(std::string_view text, std::vector<Spelling>& words) const {
  words.clear();
  Gap gap = Gap::kSentenceEnd;
  size_t line_ends = 0;
  for (size_t at = 0; at < text.size();) {
    const Character character = At(text, at);
    if (character.kind <= kDigit) {
      const size_t end = EndOfWord(text, at);
      words.push_back({{text.data() + at, end - at}, std::exchange(gap, Gap::kSpace)});
      at = end;
      line_ends = 0;
    } else if (character.kind >= kIdeograph) {
      at = SplitRun(text, at, std::exchange(gap, Gap::kSpace), words);
      line_ends = 0;
    } else {
      // A hyphen binds only to a word: standing apart, it is a dash.
      const bool dash = text[at] == '-' && At(text, at + 1).kind > kDigit;
      if (character.kind != kSpace || dash) gap = std::max(gap, Gap::kPhraseEnd);
      if (character.kind == kFullStop && EndsSentence(text, at, words)) gap = Gap::kSentenceEnd;
      if (text[at] == '\n' && ++line_ends == 2) gap = Gap::kSentenceEnd;
      at += character.bytes;
    }
  }
}

size_t WordSplitter::SplitRun(std::string_view text, size_t at, Gap gap,
                              std::vector<Spelling>& words) const {
  const CharacterClass script = At(text, at).kind;
  const auto after_letter = [&](size_t position) {
    do position += At(text, position).bytes;
    while (At(text, position).kind == kMark);
    return position;
  };
  size_t end = at;
  size_t letters = 0;
  for (; At(text, end).kind == script; end = after_letter(end)) ++letters;

  const size_t width = script == kIdeograph                                    ? 2
                       : script == kUnspaced && letters > kLongestUnspacedWord ? 3
                                                                               : letters;
  size_t last = at;
  for (size_t i = 0; i < std::min(width, letters); ++i) last = after_letter(last);
  words.push_back({text.substr(at, last - at), gap});
  while (last < end) {
    at = after_letter(at);
    last = after_letter(last);
    words.push_back({text.substr(at, last - at), Gap::kPhraseEnd});  // overlaps form no phrase
  }
  return end;
}

bool WordSplitter::EndsSentence(std::string_view text, size_t at,
                                const std::vector<Spelling>& words) const {
  if (text[at] != '.' || words.empty()) return true;
  if (At(text, at + 1).kind <= kDigit) return false;  // example.org
  const std::string_view word = words.back().text;
  if (word.data() + word.size() != text.data() + at || word.size() > 4) return true;
  if (word.size() == 1 && !IsAsciiDigit(word[0])) {
    const bool initial = word[0] <= 'Z' && word[0] != 'I';
    return !initial && !(at >= 2 && text[at - 2] == '.');  // e.g.
  }
  return std::ranges::count(kAbbreviations, AsciiLowercase(word)) == 0;
}

bool WordSplitter::HasLetter(std::string_view text) const {
  for (size_t at = 0; at < text.size(); at += At(text, at).bytes) {
    if (At(text, at).kind == kLetter || At(text, at).kind >= kIdeograph) return true;
  }
  return false;
}

}  // namespace transartm
