#include "transartm/text_coder.h"

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "transartm/error.h"
#include "transartm/limits.h"

namespace transartm {

void TextCoder::Code(std::span<const std::string_view> texts, std::span<int32_t> codes) {
  if (codes.size() != texts.size()) throw InvalidArgument("expected a code for each text");
  std::array<uint32_t, 64> hashes;
  for (size_t first = 0; first < texts.size(); first += hashes.size()) {
    const size_t count = std::min(hashes.size(), texts.size() - first);
    const size_t mask = slots_.size() - 1;
    for (size_t i = 0; i < count; ++i) {
      hashes[i] = static_cast<uint32_t>(HashText(0, texts[first + i]));
      __builtin_prefetch(&slots_[hashes[i] & mask]);
    }
    for (size_t i = 0; i < count; ++i) {
      __builtin_prefetch(bytes_.data() + slots_[hashes[i] & mask].offset);
    }
    for (size_t i = 0; i < count; ++i) codes[first + i] = CodeOf(texts[first + i], hashes[i]);
  }
}

int32_t TextCoder::CodeOf(std::string_view text, uint32_t hash) {
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  for (; slots_[at].code >= 0; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.hash == hash && std::string_view(bytes_.data() + slot.offset, slot.length) == text) {
      return slot.code;
    }
  }
  if (size_ == kMaxVertices || text.size() >> 28 != 0 || bytes_.size() >> 36 != 0) {
    throw InvalidArgument("a column's ids are too many or too long");
  }
  const auto code = static_cast<int32_t>(size_++);
  slots_[at] = {hash, code, bytes_.size(), text.size()};
  bytes_.append(text);
  if (2 * size_ > slots_.size()) Grow();
  return code;
}

void TextCoder::Grow() {
  std::vector<Slot> larger(2 * slots_.size());
  const size_t mask = larger.size() - 1;
  for (const Slot& slot : slots_) {
    if (slot.code < 0) continue;
    size_t at = slot.hash & mask;
    while (larger[at].code >= 0) at = (at + 1) & mask;
    larger[at] = slot;
  }
  slots_ = std::move(larger);
}

}  // namespace transartm
