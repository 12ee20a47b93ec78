#include "text/unicode.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "base/text.h"

namespace transartm {
namespace {

using enum CharacterClass;

// Lasts until the next run.
struct ClassRun {
  char32_t first;
  CharacterClass kind;
};

// The code point `first` + i becomes `text`, with i added to each of its characters.
struct Replacement {
  char32_t first;
  uint32_t count;
  const char32_t* text;
};

struct Composition {
  std::pair<char32_t, char32_t> parts;
  char32_t whole;
};

#include "text/unicode_tables.inc"

constexpr char32_t kNonJoiner = 0x200C, kZeroWidthJoiner = 0x200D, kDotAbove = 0x307;
constexpr char32_t kSigma = 0x3C3, kFinalSigma = 0x3C2;

void AppendComposed(char32_t code, std::u32string& word) {
  if (!word.empty()) {
    const std::pair parts(word.back(), code);
    const auto* found = std::ranges::lower_bound(kCompositions, parts, {}, &Composition::parts);
    if (found != std::end(kCompositions) && found->parts == parts) {
      word.back() = found->whole;
      return;
    }
  }
  word += code;
}

std::u32string Replace(std::u32string_view word, std::span<const Replacement> table) {
  std::u32string replaced;
  for (const char32_t code : word) {
    const auto next = std::ranges::upper_bound(table, code, {}, &Replacement::first);
    if (next == table.begin() || code - next[-1].first >= next[-1].count) {
      AppendComposed(code, replaced);
      continue;
    }
    for (const char32_t part : std::u32string_view(next[-1].text)) {
      AppendComposed(part + code - next[-1].first, replaced);
    }
  }
  return replaced;
}

std::u32string FoldCase(std::u32string_view word) {
  std::u32string folded;
  for (const char32_t code : Replace(word, kFoldedCases)) {
    if (code == kDotAbove && folded.ends_with(U'i')) continue;
    folded += code >= 'A' && code <= 'Z' ? code | 0x20 : code;
  }
  if (folded.size() > 1 && folded.back() == kSigma) folded.back() = kFinalSigma;
  return folded;
}

}  // namespace

void AppendUtf8(char32_t code, std::string& text) {
  constexpr unsigned char kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>(kLeads[following] | code >> 6 * following);
  while (following-- > 0) text += static_cast<char>(0x80 | (code >> 6 * following & 0x3F));
}

CharacterClass ClassifyCharacter(uint32_t code_beyond_ascii) {
  const char32_t code = code_beyond_ascii;
  return std::ranges::upper_bound(kClassRuns, code, {}, &ClassRun::first)[-1].kind;
}

std::string NormalizeSpelling(std::string_view spelling, bool fold_case) {
  if (!IsUtf8(spelling)) return std::string(spelling);  // a stop word, which no text can match
  std::u32string word;
  for (size_t at = 0; at < spelling.size();) {
    const bool ascii = static_cast<unsigned char>(spelling[at]) < 0x80;
    const auto [code, bytes] =
        ascii ? std::pair<uint32_t, size_t>(spelling[at], 1) : DecodeUtf8(spelling, at);
    word += static_cast<char32_t>(code);
    at += bytes;
  }
  word = Replace(word, kStandardForms);
  while (word.ends_with(kNonJoiner) || word.ends_with(kZeroWidthJoiner)) word.pop_back();
  if (word.empty()) return std::string(spelling);
  std::string normalized;
  for (const char32_t code : fold_case ? FoldCase(word) : word) AppendUtf8(code, normalized);
  return normalized;
}

}  // namespace transartm
