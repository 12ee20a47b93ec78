#include "base/memory.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <limits>
#include <new>
#include <string>

#ifdef __linux__
#include <sys/mman.h>
#include <sys/resource.h>
#elif defined(__APPLE__)
#include <unistd.h>
#elif defined(_WIN32)
#include <windows.h>
#endif

#include "base/text.h"
#include "transartm/error.h"

namespace transartm {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
// Smaller requests are not worth the file reads that a check costs.
constexpr double kSmallestChecked = 64e6;

#ifdef __linux__

// The number after `key` in a file of "key value" lines, or the first number for an empty key.
double ReadNumber(const char* path, std::string_view key, double fallback) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  double value;
  return file >> value ? value : fallback;
}

double AvailableMemory() {
  const auto kilobytes = [](const char* path, std::string_view key, double fallback) {
    return 1024 * ReadNumber(path, key, fallback);
  };
  double available = kilobytes("/proc/meminfo", "MemAvailable:", kUnlimited) +
                     kilobytes("/proc/meminfo", "SwapFree:", 0);
  const double resident = kilobytes("/proc/self/status", "RssAnon:", 0);
  for (const char* container_limit :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    available = std::min(available, ReadNumber(container_limit, "", kUnlimited) - resident);
  }
  for (const auto& [resource, used] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      available = std::min(available, limit.rlim_cur - kilobytes("/proc/self/status", used, 0));
    }
  }
  return std::max(available, 0.0);
}

#elif defined(__APPLE__)

double AvailableMemory() { return 1.0 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

#elif defined(_WIN32)

double AvailableMemory() {
  MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
  return GlobalMemoryStatusEx(&status) ? static_cast<double>(status.ullAvailPageFile) : kUnlimited;
}

#else

double AvailableMemory() { return kUnlimited; }

#endif

}  // namespace

std::shared_ptr<void> AllocateZeroed(size_t bytes) {
#ifdef __linux__
  constexpr size_t kHugePage = 2 << 20;
  if (bytes >= kHugePage) {
    const size_t length = bytes + 2 * kHugePage;
    void* start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, length, MADV_HUGEPAGE);
    const size_t skip = kHugePage - reinterpret_cast<uintptr_t>(start) % kHugePage;
    return {static_cast<char*>(start) + skip, [=](void*) { munmap(start, length); }};
  }
#endif
  constexpr std::align_val_t kAlignment{64};
  return {std::memset(::operator new(bytes, kAlignment), 0, bytes),
          [=](void* start) { ::operator delete(start, kAlignment); }};
}

void RequireMemory(double bytes, std::string_view purpose) {
  if (bytes < kSmallestChecked) return;
  const double available = AvailableMemory();
  if (bytes > available) {
    throw OutOfMemory(std::string(purpose) + " needs " + FormatBytes(bytes) +
                      " of memory, but only " + FormatBytes(available) + " is available");
  }
}

}  // namespace transartm
