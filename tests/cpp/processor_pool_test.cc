#include "parallel/processor_pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

namespace transartm {
namespace {

class ProcessorPoolTest : public testing::TestWithParam<size_t> {
 protected:
  Monitor monitor_;
};

TEST_P(ProcessorPoolTest, RunsEachTaskOnceAlsoInNestedAndBackgroundJobs) {
  ProcessorPool pool(GetParam(), monitor_);
  std::vector<int> runs(3000);
  for (int round = 0; round < 50; ++round) {
    const auto background = pool.Start(2, [&](size_t outer, size_t) {
      pool.Run(1000, [&](size_t inner, size_t) { ++runs[outer * 1000 + inner]; });
    });
    pool.Run(1000, [&](size_t index, size_t worker) {
      ASSERT_LT(worker, GetParam());
      ++runs[2000 + index];
    });
    background->Wait();
  }
  EXPECT_EQ(std::count(runs.begin(), runs.end(), 50), 3000);
}

TEST_P(ProcessorPoolTest, HandsATasksExceptionToTheCaller) {
  ProcessorPool pool(GetParam(), monitor_);
  const auto task = [](size_t index, size_t) {
    if (index == 37) throw std::out_of_range("37");
  };
  EXPECT_THROW(pool.Run(100, task), std::out_of_range);
}

TEST_P(ProcessorPoolTest, StopsEndlessTasksWhenTheMonitorAsks) {
  monitor_.should_stop = [] { return true; };
  ProcessorPool pool(GetParam(), monitor_);
  const auto endless = [&](size_t, size_t) {
    while (true) pool.CheckStop();
  };
  EXPECT_THROW(pool.Run(2, endless), Cancelled);
  std::atomic<int> runs = 0;
  pool.RunToEnd(10, [&](size_t, size_t) { ++runs; });
  EXPECT_EQ(runs, 10);
}

TEST_P(ProcessorPoolTest, FlushesDenormalsInTasksOnly) {
  ProcessorPool pool(GetParam(), monitor_);
  volatile float tiny = 1e-30f;
  pool.Run(8, [&](size_t, size_t) { EXPECT_EQ(tiny * 1e-10f, 0.f); });
  EXPECT_GT(tiny * 1e-10f, 0.f);
}

INSTANTIATE_TEST_SUITE_P(Threads, ProcessorPoolTest, testing::Values(1, 2, 5));

}  // namespace
}  // namespace transartm
