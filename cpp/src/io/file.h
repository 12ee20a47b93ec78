#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace transartm {

// UTF-8 on Windows, and elsewhere the bytes as they are.
std::string PathText(const std::filesystem::path& path);
// The whole path in quotes, for messages.
std::string QuotePath(const std::filesystem::path& path);

// For an error of std::filesystem, whose own values are not those of errno on Windows.
int ErrnoOf(const std::error_code& error);

// Throws IoError, such as "cannot write 'x': No space left on device".
[[noreturn]] void RefuseFile(int code, std::string_view verb, const std::filesystem::path& path);

// Owns a file descriptor; -1 is none.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { Reset(-1); }

  int get() const { return descriptor_; }
  bool valid() const { return descriptor_ >= 0; }
  void Reset(int descriptor);

 private:
  int descriptor_ = -1;
};

class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  // 0 for a pipe.
  uint64_t size() const { return size_; }
  // Returns how many bytes it read: fewer than the buffer takes only at the end of the file.
  size_t Read(std::span<char> buffer);

 private:
  std::filesystem::path path_;
  Descriptor file_;
  uint64_t size_ = 0;
};

// Replaces a file in one step: until Commit, and after any failure, the old content is whole and
// nothing else is left behind. Links are followed and permissions kept. A device or pipe cannot
// be replaced, so it is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  ~AtomicFile();

  void Write(std::string_view bytes);
  // The content is on the disk before it gets its name, and so is the name on return.
  void Commit();

  // If this names a temporary file that a killed writer left, the name that it was to get.
  static std::optional<std::string> IntendedName(const std::string& file_name);

 private:
  void Check(bool succeeded) const;

  std::filesystem::path path_;    // as the caller gave it
  std::filesystem::path target_;  // with links resolved; empty when writing directly
  std::filesystem::path temporary_;
  bool temporary_exists_ = false;
  std::optional<unsigned> permissions_;
  Descriptor file_;
};

}  // namespace transartm
