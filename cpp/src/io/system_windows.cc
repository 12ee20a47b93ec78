#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#include <windows.h>

#include <cerrno>
#include <random>
#include <string>
#include <system_error>

#include "io/system.h"

namespace transartm::os {
namespace {

namespace fs = std::filesystem;

int Open(const fs::path& path, int flags, int sharing = _SH_DENYNO) {
  int file = -1;
  errno = _wsopen_s(&file, path.c_str(), flags | _O_BINARY | _O_NOINHERIT, sharing,
                    _S_IREAD | _S_IWRITE);
  if (std::error_code ignored; file < 0 && errno == EACCES && fs::is_directory(path, ignored)) {
    errno = EISDIR;
  }
  return file;
}

}  // namespace

int OpenToRead(const fs::path& path) { return Open(path, _O_RDONLY); }

int OpenToWrite(const fs::path& existing) { return Open(existing, _O_WRONLY); }

// A new file takes its permissions from its folder.
int Create(const fs::path& path, unsigned) { return Open(path, _O_CREAT | _O_EXCL | _O_WRONLY); }

void SetPermissions(int, unsigned) {}

int CreateNameless(const fs::path&) {
  errno = ENOTSUP;
  return -1;
}

bool GiveName(int, const fs::path&) {
  errno = ENOTSUP;
  return false;
}

void Close(int file) { _close(file); }

std::optional<uint64_t> SizeOf(int file) {
  struct _stat64 status;
  if (_fstat64(file, &status) != 0) return std::nullopt;
  return (status.st_mode & _S_IFMT) == _S_IFREG ? status.st_size : 0;
}

int64_t Read(int file, std::span<char> buffer) {
  return _read(file, buffer.data(), static_cast<unsigned>(buffer.size()));
}

int64_t Write(int file, std::string_view bytes) {
  return _write(file, bytes.data(), static_cast<unsigned>(bytes.size()));
}

bool MayWrite(const fs::path& path) {
  constexpr int kWriting = 2;
  return _waccess(path.c_str(), kWriting) == 0;
}

bool Sync(int file) { return _commit(file) == 0; }

bool Replace(const fs::path& from, const fs::path& to) {
  if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
    return true;
  }
  // Such as while another program has the old file open.
  const DWORD error = GetLastError();
  errno = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION ? EACCES : EIO;
  return false;
}

// Folders cannot be locked, so the lock is an unshared file that goes when it is closed.
int LockFolder(const fs::path& folder) {
  const int lock =
      Open(folder / ".transartm-lock", _O_CREAT | _O_WRONLY | _O_TEMPORARY, _SH_DENYRW);
  if (lock < 0 && _doserrno == ERROR_SHARING_VIOLATION) errno = EBUSY;
  return lock;
}

void UnlockFolder(int) {}

std::FILE* OpenScratch(const fs::path& folder) {
  std::random_device random;
  const std::string name = "transartm-" + std::to_string(uint64_t{random()} << 32 | random());
  const int file = Open(folder / name, _O_CREAT | _O_EXCL | _O_RDWR | _O_TEMPORARY);
  if (file < 0) return nullptr;
  std::FILE* stream = _fdopen(file, "w+b");
  if (!stream) Close(file);
  return stream;
}

bool Seek(std::FILE* stream, uint64_t position) {
  return _fseeki64(stream, static_cast<int64_t>(position), SEEK_SET) == 0;
}

}  // namespace transartm::os

#endif
