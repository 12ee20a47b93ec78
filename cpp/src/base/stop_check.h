#pragma once

#include <chrono>

#include "transartm/error.h"
#include "transartm/monitor.h"

namespace transartm {

// Asks Monitor::should_stop at most every 50 ms. A call reads the clock, about 30 ns.
class StopCheck {
 public:
  explicit StopCheck(const Monitor& monitor) : monitor_(monitor) {}

  void operator()() {
    if (!monitor_.should_stop || Clock::now() < next_) return;
    if (monitor_.should_stop()) throw Cancelled();
    next_ = Clock::now() + kPeriod;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPeriod{50};

  const Monitor& monitor_;
  Clock::time_point next_ = Clock::now() + kPeriod;
};

}  // namespace transartm
