#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/file.h"
#include "io/text_fields.h"
#include "transartm/error.h"

// What the codecs of BigARTM's binary files share.

namespace transartm::bigartm {

// All but batches start with it.
inline constexpr std::string_view kFormatVersion{"\0", 1};

inline std::string ReadWhole(const std::filesystem::path& path) {
  InputFile file(path);
  std::string bytes(file.size(), '\0');
  bytes.resize(file.Read(bytes));
  return bytes;
}

inline std::string_view AfterVersion(std::string_view bytes) {
  if (!bytes.starts_with(kFormatVersion))
    throw InvalidArgument("it does not start with a zero byte");
  return bytes.substr(kFormatVersion.size());
}

inline std::string_view Take(std::string_view& bytes, size_t count) {
  if (count > bytes.size()) throw InvalidArgument("it is cut short");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

// The block of a class in a dictionary or matrix.
inline Block ClassBlock(std::string_view class_id) {
  return {"", std::string(class_id.empty() ? kBigArtmDefaultModality : class_id)};
}

// Returns decode(), whose InvalidArgument becomes a FormatError that names the file.
template <typename Decode>
auto Decoding(const std::filesystem::path& path, std::string_view what, Decode decode) {
  try {
    return decode();
  } catch (const InvalidArgument& fault) {
    throw FormatError(QuotePath(path) + " is damaged, or is not a BigARTM " + std::string(what) +
                      ": " + fault.what());
  }
}

}  // namespace transartm::bigartm
