#include "io/file.h"

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include "base/text.h"
#include "io/system.h"
#include "transartm/error.h"

namespace transartm {
namespace {

namespace fs = std::filesystem;

// macOS and Windows refuse to move 2 GiB in one call.
constexpr size_t kLargestTransfer = 1 << 30;
constexpr std::string_view kTemporaryMark = ".transartm-partial-";

fs::path TemporaryPath(const fs::path& target) {
  std::random_device random;
  fs::path name = ".";
  // A long name would leave no room for the rest.
  name += target.filename().native().size() > 200 ? "file" : target.filename();
  name += std::string(kTemporaryMark) + std::to_string(uint64_t{random()} << 32 | random());
  return target.parent_path() / name;
}

}  // namespace

std::string PathText(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string QuotePath(const fs::path& path) {
  const std::string text = PathText(path);
  return IsUtf8(text) ? "'" + text + "'" : Quote(text);
}

int ErrnoOf(const std::error_code& error) { return error.default_error_condition().value(); }

void RefuseFile(int code, std::string_view verb, const fs::path& path) {
  throw IoError(code, "cannot " + std::string(verb) + " " + QuotePath(path) + ": " +
                          std::generic_category().message(code));
}

void Descriptor::Reset(int descriptor) {
  if (valid()) os::Close(descriptor_);
  descriptor_ = descriptor;
}

InputFile::InputFile(const fs::path& path) : path_(path) {
  file_.Reset(os::OpenToRead(path));
  const std::optional<uint64_t> size = file_.valid() ? os::SizeOf(file_.get()) : std::nullopt;
  if (!size) RefuseFile(errno, "read", path);
  size_ = *size;
}

size_t InputFile::Read(std::span<char> buffer) {
  size_t done = 0;
  while (done < buffer.size()) {
    const int64_t got = os::Read(
        file_.get(), buffer.subspan(done, std::min(buffer.size() - done, kLargestTransfer)));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) RefuseFile(errno, "read", path_);
    if (got > 0) done += got;
  }
  return done;
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  std::error_code error;
  if (const fs::file_status status = fs::status(path, error); fs::exists(status)) {
    if (!fs::is_regular_file(status)) {
      file_.Reset(os::OpenToWrite(path));
      Check(file_.valid());
      return;
    }
    Check(os::MayWrite(path));
    permissions_ = static_cast<unsigned>(status.permissions() & fs::perms::all);
  }
  target_ = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error || !target_.has_filename()) RefuseFile(error ? ErrnoOf(error) : ENOENT, "write", path);
  temporary_ = TemporaryPath(target_);
  file_.Reset(os::CreateNameless(target_.parent_path()));
  if (file_.valid()) return;
  file_.Reset(os::Create(temporary_, permissions_.value_or(0666)));
  Check(file_.valid());
  temporary_exists_ = true;
}

AtomicFile::~AtomicFile() {
  file_.Reset(-1);
  if (std::error_code ignored; temporary_exists_) fs::remove(temporary_, ignored);
}

void AtomicFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const int64_t put = os::Write(file_.get(), bytes.substr(0, kLargestTransfer));
    Check(put >= 0 || errno == EINTR);
    if (put > 0) bytes.remove_prefix(put);
  }
}

void AtomicFile::Commit() {
  if (target_.empty()) return;
  if (permissions_) os::SetPermissions(file_.get(), *permissions_);
  Check(os::Sync(file_.get()));
  if (!temporary_exists_) {
    Check(os::GiveName(file_.get(), temporary_));
    temporary_exists_ = true;
  }
  file_.Reset(-1);
  Check(os::Replace(temporary_, target_));
  temporary_exists_ = false;
}

std::optional<std::string> AtomicFile::IntendedName(const std::string& file_name) {
  const size_t mark = file_name.rfind(kTemporaryMark);
  if (mark == std::string::npos || mark == 0 || file_name[0] != '.') return std::nullopt;
  return file_name.substr(1, mark - 1);
}

void AtomicFile::Check(bool succeeded) const {
  if (!succeeded) RefuseFile(errno, "write", path_);
}

}  // namespace transartm
