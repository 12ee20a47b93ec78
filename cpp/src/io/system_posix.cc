#ifndef _WIN32

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "io/system.h"

namespace transartm::os {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOwnDescriptors = "/proc/self/fd/";

}  // namespace

int OpenToRead(const fs::path& path) { return open(path.c_str(), O_RDONLY | O_CLOEXEC); }

int OpenToWrite(const fs::path& existing) { return open(existing.c_str(), O_WRONLY | O_CLOEXEC); }

int Create(const fs::path& path, unsigned permissions) {
  return open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, permissions);
}

int CreateNameless([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
  if (access(kOwnDescriptors, F_OK) == 0) {
    return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
#endif
  errno = ENOTSUP;
  return -1;
}

bool GiveName(int nameless, const fs::path& path) {
  const std::string source = kOwnDescriptors + std::to_string(nameless);
  return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void Close(int file) { close(file); }

std::optional<uint64_t> SizeOf(int file) {
  struct stat status;
  if (fstat(file, &status) != 0) return std::nullopt;
  if (!S_ISDIR(status.st_mode)) return S_ISREG(status.st_mode) ? status.st_size : 0;
  errno = EISDIR;
  return std::nullopt;
}

int64_t Read(int file, std::span<char> buffer) { return read(file, buffer.data(), buffer.size()); }

int64_t Write(int file, std::string_view bytes) { return write(file, bytes.data(), bytes.size()); }

bool MayWrite(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

void SetPermissions(int file, unsigned permissions) { fchmod(file, permissions); }

bool Sync(int file) { return fsync(file) == 0; }

bool Replace(const fs::path& from, const fs::path& to) {
  if (rename(from.c_str(), to.c_str()) != 0) return false;
  // The new file is in place, so a folder that cannot be synchronised is no reason to fail.
  if (const int folder = OpenToRead(to.parent_path()); folder >= 0) {
    Sync(folder);
    Close(folder);
  }
  return true;
}

int LockFolder(const fs::path& folder) {
  const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // Any other failure of flock means a file system without locks.
  if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return lock;
  Close(lock);
  errno = EBUSY;
  return -1;
}

// Closing alone would leave the lock with a forked child.
void UnlockFolder(int lock) { flock(lock, LOCK_UN); }

std::FILE* OpenScratch(const fs::path& folder) {
  std::string path = folder / "transartm-XXXXXX";
  const int file = mkostemp(path.data(), O_CLOEXEC);
  if (file < 0) return nullptr;
  unlink(path.c_str());
  std::FILE* stream = fdopen(file, "w+b");
  if (!stream) Close(file);
  return stream;
}

bool Seek(std::FILE* stream, uint64_t position) {
  return fseeko(stream, static_cast<off_t>(position), SEEK_SET) == 0;
}

}  // namespace transartm::os

#endif
