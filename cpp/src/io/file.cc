#include "io/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include "base/text.h"
#include "transartm/error.h"

namespace transartm {
namespace {

namespace fs = std::filesystem;

// macOS refuses to move 2 GiB in one call.
constexpr size_t kLargestTransfer = 1 << 30;
constexpr std::string_view kTemporaryMark = ".transartm-partial-";
constexpr const char* kOwnDescriptors = "/proc/self/fd/";

fs::path TemporaryPath(const fs::path& target) {
  std::random_device random;
  std::string name = target.filename().string();
  if (name.size() > 200) name = "file";  // leaves room for the rest
  return target.parent_path() / ("." + name + std::string(kTemporaryMark) +
                                 std::to_string(uint64_t{random()} << 32 | random()));
}

// A file without a name vanishes even if the process is killed. Returns -1 where there are none.
int OpenNameless([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
  if (access(kOwnDescriptors, F_OK) == 0) {
    return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
#endif
  return -1;
}

}  // namespace

std::string QuotePath(const fs::path& path) {
  return IsUtf8(path.native()) ? "'" + path.native() + "'" : Quote(path.native());
}

void RefuseFile(int code, std::string_view verb, const fs::path& path) {
  throw IoError(code, "cannot " + std::string(verb) + " " + QuotePath(path) + ": " +
                          std::generic_category().message(code));
}

void Descriptor::Reset(int descriptor) {
  if (valid()) close(descriptor_);
  descriptor_ = descriptor;
}

InputFile::InputFile(const fs::path& path) : path_(path) {
  file_.Reset(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status;
  if (!file_.valid() || fstat(file_.get(), &status) != 0) RefuseFile(errno, "read", path);
  if (S_ISDIR(status.st_mode)) RefuseFile(EISDIR, "read", path);
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
}

size_t InputFile::Read(std::span<char> buffer) {
  size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t got =
        read(file_.get(), buffer.data() + done, std::min(buffer.size() - done, kLargestTransfer));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) RefuseFile(errno, "read", path_);
    if (got > 0) done += got;
  }
  return done;
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  if (struct stat status; stat(path.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode)) {
      file_.Reset(open(path.c_str(), O_WRONLY | O_CLOEXEC));
      Check(file_.valid());
      return;
    }
    Check(access(path.c_str(), W_OK) == 0);
    permissions_ = status.st_mode & 0777;
  }
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error || !target_.has_filename()) RefuseFile(error ? error.value() : ENOENT, "write", path);
  temporary_ = TemporaryPath(target_);
  file_.Reset(OpenNameless(target_.parent_path()));
  if (file_.valid()) return;
  file_.Reset(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC,
                   permissions_.value_or(0666)));
  Check(file_.valid());
  temporary_exists_ = true;
}

AtomicFile::~AtomicFile() {
  if (temporary_exists_) unlink(temporary_.c_str());
}

void AtomicFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t put = write(file_.get(), bytes.data(), std::min(bytes.size(), kLargestTransfer));
    Check(put >= 0 || errno == EINTR);
    if (put > 0) bytes.remove_prefix(put);
  }
}

void AtomicFile::Commit() {
  if (target_.empty()) return;
  if (permissions_) fchmod(file_.get(), *permissions_);  // not every file system has them
  Check(fsync(file_.get()) == 0);
  if (!temporary_exists_) {
    const std::string nameless = kOwnDescriptors + std::to_string(file_.get());
    Check(linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    temporary_exists_ = true;
  }
  Check(rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_exists_ = false;
  // The new file is in place, so a folder that cannot be synchronised is no reason to fail.
  file_.Reset(open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  if (file_.valid()) fsync(file_.get());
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
