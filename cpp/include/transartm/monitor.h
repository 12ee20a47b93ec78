#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace transartm {

struct Progress {
  std::string_view task;  // what is counted, such as "passes" or "bytes"
  uint64_t done = 0;
  uint64_t total = 0;  // 0 when unknown
};

// How a long call talks to its caller. Every member is optional and runs on the calling thread.
// An exception from one stops the work and reaches the caller.
struct Monitor {
  // Asked about every 50 ms. Returning true makes the call throw Cancelled.
  std::function<bool()> should_stop;
  std::function<void(const Progress&)> on_progress;
  // Something the user should know, such as a dead topic. The library itself never prints.
  std::function<void(const std::string&)> on_warning;

  void Report(const Progress& progress) const {
    if (on_progress) on_progress(progress);
  }
  void Warn(const std::string& message) const {
    if (on_warning) on_warning(message);
  }
};

}  // namespace transartm
