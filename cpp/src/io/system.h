#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

// The file calls that POSIX and Windows spell differently. They work on binary descriptors, which
// no program that we start inherits. A failure returns -1, false or nothing, and sets errno.
namespace transartm::os {

int OpenToRead(const std::filesystem::path& path);
int OpenToWrite(const std::filesystem::path& existing);
// Fails if the file exists.
int Create(const std::filesystem::path& path, unsigned permissions);
// A file without a name vanishes even if the process is killed. Not every system has them.
int CreateNameless(const std::filesystem::path& folder);
bool GiveName(int nameless, const std::filesystem::path& path);
void Close(int file);

// 0 for a pipe or a device. Fails for a folder.
std::optional<uint64_t> SizeOf(int file);
// These two return the number of bytes moved. Give them less than 2 GiB.
int64_t Read(int file, std::span<char> buffer);
int64_t Write(int file, std::string_view bytes);
bool MayWrite(const std::filesystem::path& path);
// Does nothing on a file system without them.
void SetPermissions(int file, unsigned permissions);
bool Sync(int file);
// Renames a closed file in one step, and waits until the new name is on the disk.
bool Replace(const std::filesystem::path& from, const std::filesystem::path& to);

// Fails with EBUSY if another holds the lock. Unlock before closing.
int LockFolder(const std::filesystem::path& folder);
void UnlockFolder(int lock);

// A stream in the folder, to write and read, of which nothing is left however the process ends.
std::FILE* OpenScratch(const std::filesystem::path& folder);
bool Seek(std::FILE* stream, uint64_t position);

}  // namespace transartm::os
