#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "transartm/texts.h"

namespace transartm {

// The code point that starts at a byte beyond ASCII, and its length. The text is valid UTF-8.
inline std::pair<uint32_t, size_t> DecodeUtf8(std::string_view text, size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  const size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  uint32_t code = lead & (0x7F >> bytes);
  for (size_t i = 1; i < bytes; ++i) code = code << 6 | (text[at + i] & 0x3F);
  return {code, bytes};
}

void AppendUtf8(char32_t code, std::string& text);

// The defaults of UnicodeRules.
CharacterClass ClassifyCharacter(uint32_t code_beyond_ascii);
std::string NormalizeSpelling(std::string_view spelling, bool fold_case);

}  // namespace transartm
